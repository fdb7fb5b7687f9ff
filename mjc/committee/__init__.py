"""The stages in which models judge: who sits, what they are asked, how replies are read, and the rounds."""
