"""A benchmark's dataset card, and its way to and from the Hugging Face Hub."""
