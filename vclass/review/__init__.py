"""Learning while labelling, queues, audits and agreement: arrays in, arrays out."""
