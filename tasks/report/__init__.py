"""What readers get: the web site, Markdown, and how numbers are written."""
