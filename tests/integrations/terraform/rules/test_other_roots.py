"""What one root breaks in another, and what the others tell about it."""

from tests.integrations.terraform.hcl import blamed, lines, resource

STATE = 'data "terraform_remote_state" "net" {; config = { key = "network/terraform.tfstate" }; }; '
VPC_ID = "data.terraform_remote_state.net.outputs.vpc_id"


def subnet(vpc, network):
    return resource("aws_subnet", f'vpc_id = {vpc}; cidr_block = "{network}"')


NETWORK = resource("aws_vpc") + subnet("aws_vpc.a.id", "10.0.1.0/24") + 'output "vpc_id" { value = aws_vpc.a.id }; '
BASE = {"network/main.tf": lines(NETWORK), "cluster/main.tf": lines(STATE + subnet(VPC_ID, "10.0.4.0/22"))}


def edited(reviewed, *edits):
    files = {path: BASE[path].replace(old, new) for path, old, new in edits}
    return blamed(reviewed(BASE, files), BASE | files)


def test_an_output_that_another_root_reads(reviewed):
    renamed = ("network/main.tf", '"vpc_id"', '"id"')
    assert [rule for rule, _ in edited(reviewed, renamed)] == ["terraform/reference"]
    misread = ("cluster/main.tf", "outputs.vpc_id", "outputs.id")
    assert ("terraform/reference", f"vpc_id = {VPC_ID.replace('vpc_id', 'id')}") in edited(reviewed, misread)
    assert "terraform/reference" not in dict(edited(reviewed, renamed, misread))


def test_a_subnet_that_overlaps_one_of_another_root(reviewed):
    assert "terraform/invalid-cidr" in dict(edited(reviewed, ("network/main.tf", "10.0.1.0", "10.0.5.0")))
    assert "terraform/invalid-cidr" not in dict(edited(reviewed, ("network/main.tf", "10.0.1.0", "10.0.2.0")))


def test_an_argument_that_is_one_slip_from_another_roots(reviewed):
    base = {
        "a/main.tf": lines(resource("aws_sqs_queue", "delay_seconds = 1")),
        "b/main.tf": lines(resource("aws_sqs_queue")),
    }
    (found,) = reviewed(base, {"b/main.tf": lines(resource("aws_sqs_queue", "delay_secnods = 2"))}).findings
    assert (found.rule, found.line, "`delay_seconds`" in found.message) == ("terraform/argument", 2, True)
    assert reviewed(base, {"b/main.tf": lines(resource("aws_sqs_queue", "fifo_queue = true"))}).findings == []
