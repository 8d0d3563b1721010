"""What each rule calls: read the files before it, call the mathematics, write its own."""
