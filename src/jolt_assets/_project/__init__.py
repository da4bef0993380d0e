"""Work on a whole project: starting one, watching it, and finding what a commit affects."""
