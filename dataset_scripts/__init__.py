"""One builder per benchmark."""
