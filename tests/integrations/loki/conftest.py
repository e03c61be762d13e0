from tests.integrations.tempo.conftest import shop_cluster as shop_cluster
from tests.integrations.tempo.conftest import tools_on as tools_on
from tests.integrations.tempo.conftest import use as use
from tests.integrations.tempo.conftest import use_unconfined as use_unconfined
