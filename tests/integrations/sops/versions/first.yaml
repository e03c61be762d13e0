apiVersion: v1
kind: Secret
metadata:
    name: shop
stringData:
    KEPT: ENC[AES256_GCM,data:rgzXoJA=,iv:d0Lst29Tu+zG9cKAUj+YfJGGsE+/43nNSQz+/3gN9Gw=,tag:rgbO3IZH+QdS/xrluXwC5w==,type:str]
    EDITED: ENC[AES256_GCM,data:L2dC+26a,iv:/A+LwYOkBs61pxHOCBbxgy1A0iukGjvzGzpJYpT2okI=,tag:74/7GnSGUqZryXNLruD7tw==,type:str]
    LONGER: ENC[AES256_GCM,data:BAhsLso=,iv:urw/zOhhN3Vuqpg3lCPtVVyIXQ08en5sStc3tr3ZCY4=,tag:yUYEtkm3yKU+bRZe2KnCiw==,type:str]
    GONE: ENC[AES256_GCM,data:7ZyvbfFa,iv:vaL0uQo8xYuK+7wZtfUiQ9YdKw3ZiZU2+gL6ey01/I0=,tag:NTH4rtuigt2gHhir1LpKBw==,type:str]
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
    lastmodified: "2026-12-31T07:05:20Z"
    mac: ENC[AES256_GCM,data:4WLwJgBQkcre6tGDxwRiSEGKSCX7UST+vAdr9QemXqKz4ph6aMQfKHWPNOCnvK01NDyR9rgSiAoAkc30i2Ige/+Lfm/OOZynmNc1w2jl5WghSOBr2U1SI8Rs7/Dk8l4nJAkDbx01u4E5Mz98Wkg9mE+7Rf/FvXor3Bb9+K9niZU=,iv:CYiWIYI8i9/ENbYKL37YAiyF3DUydmRVLYyGsVJNyjo=,tag:+aldgFWafDHPjig2UGxcrA==,type:str]
    encrypted_regex: ^(data|stringData)$
    version: 3.11.0
