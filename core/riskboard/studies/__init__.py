"""Each paper's training recipe, composed from the rest. Whatever learns from data does so inside the training fold."""
