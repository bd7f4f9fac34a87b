"""One typed model for each thing that is shown. The commands, the reader and the site only lay these out."""
