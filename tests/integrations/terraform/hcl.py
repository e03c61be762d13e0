"""Short ways to write Terraform in a test. `; ` stands for a line break."""


def verdict(found):
    return ", ".join(sorted({f"{violation.severity} {violation.rule}" for violation in found}))


def resource(kind, body="", name="a"):
    return f'resource "{kind}" "{name}" {{; {body}; }}; '


def module(name, body):
    return f'module "a" {{; source = "terraform-aws-modules/{name}/aws"; version = "5.0.0"; {body}; }}; '


def policy(statement, kind="aws_iam_policy"):
    return resource(kind, f'policy = jsonencode({{ Statement = [{{ Effect = "Allow", {statement} }}] }})')


def document(statement):
    return f'data "aws_iam_policy_document" "a" {{; statement {{; {statement}; }}; }}'


def lines(text):
    return text.replace("; ", "\n")


def blamed(review, files):
    """Each finding above low, with the text of its line. `files` has the side that the line is on."""
    serious = (each for each in review.findings if each.severity != "low")
    return [(each.rule, files[each.path].splitlines()[each.line - 1].strip()) for each in serious]
