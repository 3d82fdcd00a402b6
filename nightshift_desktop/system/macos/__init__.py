"""What macOS needs done differently. Each module can be imported, and tested, anywhere."""
