"""Has Linux confine a program: Landlock limits the files that it can open, and seccomp the calls that it can make."""
