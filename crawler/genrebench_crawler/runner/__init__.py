"""Run a spider: in a child process, or on the current event loop."""
