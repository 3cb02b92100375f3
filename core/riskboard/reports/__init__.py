"""What is said about a patient or a model, as blocks that a screen and a file both show; and exports."""
