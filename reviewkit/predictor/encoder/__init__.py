"""The encoder, a pretrained network that reads words in order."""
