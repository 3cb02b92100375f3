"""The screens. They hold no statistics."""
