apiVersion: v1
kind: Secret
metadata:
    name: shop
stringData:
    KEPT: ENC[AES256_GCM,data:rgzXoJA=,iv:d0Lst29Tu+zG9cKAUj+YfJGGsE+/43nNSQz+/3gN9Gw=,tag:rgbO3IZH+QdS/xrluXwC5w==,type:str]
    EDITED: ENC[AES256_GCM,data:Q39ZrrPm,iv:K7SYnmJdgeMK55WI+fcEM/3z8iw5RNCSrlpUss5UjCk=,tag:hnxUEClVuh4B1FKWEtRvBA==,type:str]
    LONGER: ENC[AES256_GCM,data:KjrpTrryVXyaumnsVtk=,iv:51MSFH7lyHsGSFoSkHrXr7Wx76AePJginvjKUEVFqQ8=,tag:KkG451N0VoBBXjef0NOJhg==,type:str]
    NEW: ENC[AES256_GCM,data:dXiit/c=,iv:ZNJAMWJMZpek7AeXNN5j2XfX2KgxU7TyfAEvUFvL2lw=,tag:2LN34AbNEqtmFAHdCCRm/g==,type:str]
sops:
    age:
        - recipient: age167uafsl9l44tm3tps3gpayhkcxhkcyeurzqqzfdys8kvx69vqgpslu0u7f
          enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBhaCsxRXdPUVlha1QwMWhH
            SWZLZTNuVWtndzJmRTUxWVpJU1doZDFpd1hnCnY1cmUvU1daSWFSQ1dSOWdQUDhO
            SU5zazdxejdRb3JKbFJIeTZEalNUNFEKLS0tIFBkQXlmVXNUT0pFa1hET1AxN2I4
            TWM1Q29EMFlDN055ZllZZ1h4YWxrZVEK8Eo5+otA1ckJFSlQOPDiqonAO0+bZrvD
            TnXZR2Gr94gbh6Am4AFm4FZAboODffobMqFAKFkEjlYJJyFdj4/QGA==
            -----END AGE ENCRYPTED FILE-----
    lastmodified: "2026-12-31T07:05:21Z"
    mac: ENC[AES256_GCM,data:zuj3SMHqHWyTDLb+abOPfOwJ4loeHYH/FZjyA6HjKMPo18eeeMzd06NxZH29szrhkLM3D4seHXv8hcbNy9GfegIaYcO9MPnuKEyHSJKq/wHD+7O7HkM/4ZNLSvGqFqtwL+ER8MtEqBC0+OrbyTWWONJcIlgMO6QJnU2l1FRQFgU=,iv:1b7qUMNcFsK5OYXrJ/0ii/IYHFz9JMz01DBdWwUqrAQ=,tag:dgD/jAG+RsCQ7HWpNPiN5w==,type:str]
    encrypted_regex: ^(data|stringData)$
    version: 3.11.0
