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
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBoYXdkRVhZNGRFRUt0TEdq
            cGt6Y2RPM01Jb2hiYjJ0UzgzZ0haTnB5VWxRClVSeUZMbEtmN01wNVJnUDdNTTh1
            bk41dzdXQy9OdWIyV01sb2YrZXkwUVUKLS0tIE5GS1FFZnZjb3ZNMlhEUUZUVDJt
            ZEdvdzlvbGpxMmpzRmdRZ1ZiV1dVK2cKfcjH04xURoWWtg4JCzGljHGsklgaiJ3Z
            KzVQGRf3cS7X+41GaIVla3d4OghvSrZ/dlcsyiM7pXB2MxbicFb3BQ==
            -----END AGE ENCRYPTED FILE-----
        - recipient: age1v483480e0hjaqxrth7cz0f8ftlw5f4uk7ys8lkw7r52nrzfr8s8q2gly5m
          enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBBN1l1RlVDQmZzMUtMLzVI
            QjhOWWhObjVxUnhxdElkOEtjbm9sNDJQclRjCk9WcWNNMVFCb2dZWG04bHpBR0Nj
            bnNaYmtzZDhFYTg4RlpWV1hiQ1hOZEUKLS0tIEVaTWtYK3d1YVR4RDR4NzR0a0Jj
            c0NzQm1TaVEzR0cxOThLNzJyVE4zSXcK988NRbWn9V6shCqBS+7Dts8jrKpY6x7K
            Pcqb1rZlujWZVywa+KS3SwJ2j2BMRdAXosjDj8w/wlRThaw/kMG8nQ==
            -----END AGE ENCRYPTED FILE-----
    lastmodified: "2026-12-31T07:05:20Z"
    mac: ENC[AES256_GCM,data:4WLwJgBQkcre6tGDxwRiSEGKSCX7UST+vAdr9QemXqKz4ph6aMQfKHWPNOCnvK01NDyR9rgSiAoAkc30i2Ige/+Lfm/OOZynmNc1w2jl5WghSOBr2U1SI8Rs7/Dk8l4nJAkDbx01u4E5Mz98Wkg9mE+7Rf/FvXor3Bb9+K9niZU=,iv:CYiWIYI8i9/ENbYKL37YAiyF3DUydmRVLYyGsVJNyjo=,tag:+aldgFWafDHPjig2UGxcrA==,type:str]
    encrypted_regex: ^(data|stringData)$
    version: 3.11.0
