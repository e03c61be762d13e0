import pytest

from tests.integrations.kubernetes.rules.judging import judge, manifest, new_violations


@pytest.mark.parametrize(
    ("kind", "group", "fields", "severity"),
    [
        ("PersistentVolumeClaim", None, "", "critical"),
        ("Namespace", None, "", "critical"),
        ("CustomResourceDefinition", None, "", "critical"),
        ("Cluster", None, "", "critical"),
        ("Bucket", "s3.aws.upbound.io", "", "critical"),
        ("PersistentVolumeClaim", None, "metadata: {annotations: {helm.sh/resource-policy: keep}}", "low"),
        (
            "PersistentVolumeClaim",
            None,
            "metadata: {annotations: {argocd.argoproj.io/sync-options: 'Replace=true, Prune=false'}}",
            "low",
        ),
        (
            "PersistentVolumeClaim",
            None,
            "metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}",
            "critical",
        ),
        ("Namespace", None, "metadata: {labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}", "low"),
        ("PersistentVolume", None, "", "low"),
        ("PersistentVolume", None, "spec: {persistentVolumeReclaimPolicy: Delete}", "critical"),
        ("Bucket", "s3.aws.upbound.io", "spec: {deletionPolicy: Orphan}", "low"),
        ("FlexibleServersDatabase", "dbforpostgresql.azure.com", "", "critical"),
        (
            "StorageAccount",
            "storage.azure.com",
            "metadata: {annotations: {serviceoperator.azure.com/reconcile-policy: detach-on-delete}}",
            "low",
        ),
        ("RoleAssignment", "authorization.azure.com", "", None),
        ("Bucket", "source.toolkit.fluxcd.io", "", None),
        ("Cluster", "cluster.x-k8s.io", "", None),
        ("ConfigMap", None, "", None),
    ],
)
def test_removals(kind, group, fields, severity):
    assert judge(manifest(kind, fields, group=group), None) == ([f"loss/removed {severity}"] if severity else [])


def test_a_claim_on_a_retained_volume_leaves_its_data():
    claim, volume = (
        manifest("PersistentVolumeClaim", "spec: {volumeName: disk}"),
        manifest("PersistentVolume", name="disk"),
    )
    assert judge(claim, None, unchanged=[volume]) == ["loss/removed low"]


def test_a_rename_names_the_empty_successor():
    old, new = manifest("PersistentVolumeClaim", name="data"), manifest("PersistentVolumeClaim", name="data-v2")
    (found,) = new_violations(old, None, added=[new], is_production=False)
    assert found.severity == "high"
    assert found.message.endswith("If PersistentVolumeClaim/data-v2 replaces it, it starts empty.")


@pytest.mark.parametrize(
    ("kind", "before", "after", "expected"),
    [
        (
            "Deployment",
            "spec: {template: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: a}}]}}}",
            "spec: {template: {spec: {volumes: [{name: v, emptyDir: {}}]}}}",
            ["loss/persistence high spec.template.spec.volumes.0.emptyDir"],
        ),
        (
            "Deployment",
            "spec: {template: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: a}}]}}}",
            "spec: {template: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: b}}]}}}",
            ["loss/persistence medium spec.template.spec.volumes.0.persistentVolumeClaim.claimName"],
        ),
        (
            "PersistentVolumeClaim",
            "spec: {resources: {requests: {storage: 1Gi}}}",
            "spec: {resources: {requests: {storage: 1G}}}",
            ["loss/storage-shrunk high spec.resources.requests.storage"],
        ),
        (
            "PersistentVolumeClaim",
            "spec: {resources: {requests: {storage: 900Mi}}}",
            "spec: {resources: {requests: {storage: 1Gi}}}",
            [],
        ),
        (
            "PersistentVolume",
            "",
            "spec: {persistentVolumeReclaimPolicy: Delete}",
            ["loss/reclaim-policy high spec.persistentVolumeReclaimPolicy"],
        ),
        (
            "StatefulSet",
            "spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {}}]}",
            "spec: {volumeClaimTemplates: [{metadata: {name: b}, spec: {}}]}",
            ["loss/removed high spec.volumeClaimTemplates"],
        ),
        (
            "StatefulSet",
            "spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {}}]}",
            "spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {storageClassName: fast}}]}",
            ["loss/immutable-field high spec.volumeClaimTemplates.0.spec.storageClassName"],
        ),
        (
            "StatefulSet",
            "spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {}}]}",
            "spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {volumeMode: Filesystem}}]}",
            [],
        ),
        ("StatefulSet", "", "spec: {podManagementPolicy: OrderedReady}", []),
        (
            "CustomResourceDefinition",
            "spec: {versions: [{name: v1, served: true}]}",
            "spec: {versions: [{name: v1, served: false}]}",
            ["loss/crd-version high spec.versions.0.served"],
        ),
        (
            "Database",
            "spec: {storageEncrypted: true}",
            "spec: {storageEncrypted: false}",
            ["loss/encryption high spec.storageEncrypted"],
        ),
        (
            "Database",
            "spec: {backupRetentionPeriod: 7}",
            "spec: {backupRetentionPeriod: 0}",
            ["loss/backups high spec.backupRetentionPeriod"],
        ),
        (
            "Database",
            "spec: {deletionProtection: true}",
            "spec: {}",
            ["loss/deletion-protection high spec.deletionProtection"],
        ),
        ("Cluster", "spec: {backup: {target: primary}}", "spec: {}", ["loss/backups high spec.backup"]),
        ("Cluster", "spec: {backup: {target: primary}}", "spec: {plugins: [{name: archiver}]}", []),
        ("ScheduledBackup", "spec: {}", "spec: {suspend: true}", ["loss/backups high spec.suspend"]),
        (
            "PersistentVolumeClaim",
            "metadata: {annotations: {helm.sh/resource-policy: keep}}",
            "",
            ["loss/deletion-protection high metadata.annotations.helm.sh/resource-policy"],
        ),
        (
            "Deployment",
            "spec: {selector: {matchLabels: {a: b}}}",
            "spec: {selector: {matchLabels: {a: b, c: d}}}",
            ["loss/immutable-field high spec.selector.matchLabels.c"],
        ),
        ("Service", "", "spec: {clusterIP: None}", ["loss/immutable-field high spec.clusterIP"]),
        ("Service", "spec: {clusterIP: 10.0.0.9}", "", []),
        (
            "PersistentVolumeClaim",
            "spec: {storageClassName: a}",
            "spec: {storageClassName: b}",
            ["loss/immutable-field high spec.storageClassName"],
        ),
        ("RoleBinding", "roleRef: {name: a}", "roleRef: {name: b}", ["loss/immutable-field medium roleRef.name"]),
        (
            "Job",
            "spec: {template: {spec: {restartPolicy: Never}}}",
            "spec: {template: {spec: {restartPolicy: OnFailure}}}",
            ["loss/immutable-field medium spec.template.spec.restartPolicy"],
        ),
        (
            "Job",
            "metadata: {annotations: {helm.sh/hook: pre-upgrade}}, spec: {template: {spec: {restartPolicy: Never}}}",
            (
                "metadata: {annotations: {helm.sh/hook: pre-upgrade}}, spec: {template: {spec: {restartPolicy: "
                "OnFailure}}}"
            ),
            [],
        ),
        (
            "ConfigMap",
            "immutable: true, data: {a: b}",
            "immutable: true, data: {a: c}",
            ["loss/immutable-field high data.a"],
        ),
        ("ConfigMap", "data: {a: b}", "immutable: true, data: {a: c}", []),
    ],
)
def test_changes(kind, before, after, expected):
    assert judge(manifest(kind, before), manifest(kind, after)) == expected


def test_a_removed_backup_schedule_matters_unless_another_takes_over():
    schedule, database = manifest("ScheduledBackup"), manifest("Cluster")
    assert judge(schedule, None, unchanged=[database]) == ["loss/backups high"]
    assert judge(schedule, None, unchanged=[database], added=[manifest("ScheduledBackup", name="nightly")]) == []


def test_scaling_to_zero_matters_in_production_with_nothing_to_scale_it_up():
    running, stopped = (manifest("Deployment", f"spec: {{replicas: {count}}}") for count in (3, 0))
    assert judge(running, stopped) == ["loss/scaled-to-zero high spec.replicas"]
    assert judge(running, stopped, is_production=False) == []
    assert judge(running, stopped, added=[manifest("ScaledObject", "spec: {scaleTargetRef: {name: api}}")]) == []
    assert judge(None, stopped) == []
