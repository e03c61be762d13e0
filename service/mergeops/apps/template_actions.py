"""Finds the actions of a Go template: the parts between double braces."""

import re

ACTION = re.compile(rb"\{\{.*?\}\}", re.DOTALL)
