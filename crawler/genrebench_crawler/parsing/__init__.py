"""Read fetched pages, in a worker process: links, frames, opt-outs and the evidence for labels."""
