apiVersion: v1
kind: Secret
metadata:
    name: shop
stringData:
    KEPT: ENC[AES256_GCM,data:Hp3pr2s=,iv:d0Lst29Tu+zG9cKAUj+YfJGGsE+/43nNSQz+/3gN9Gw=,tag:8FZ6zCZJmOhHNZdAEcO5tg==,type:str]
    EDITED: ENC[AES256_GCM,data:moG6b8bI,iv:K7SYnmJdgeMK55WI+fcEM/3z8iw5RNCSrlpUss5UjCk=,tag:Jz9gTFRWI7YH6oBM4iNSzA==,type:str]
    LONGER: ENC[AES256_GCM,data:dzqSxZZt7FajY0gRecI=,iv:51MSFH7lyHsGSFoSkHrXr7Wx76AePJginvjKUEVFqQ8=,tag:xOGFFDdwNLPw1OaFGSVm1Q==,type:str]
    NEW: ENC[AES256_GCM,data:34YN0mo=,iv:ZNJAMWJMZpek7AeXNN5j2XfX2KgxU7TyfAEvUFvL2lw=,tag:NkQ4hw/KE9KbojCTPVyOvg==,type:str]
sops:
    age:
        - recipient: age167uafsl9l44tm3tps3gpayhkcxhkcyeurzqqzfdys8kvx69vqgpslu0u7f
          enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSB1cjdiVDcrVVBHVGtTY1FL
            VFZwOUMraW5BYndMRjBRbHdydi8rN3drRUJrCm56SVZLY2FJMkdNTG5Dc2t6aElw
            Ly8xeXF5V290UTBFQVlSR0ZucWwwSjAKLS0tIEdsZ04zNGk5WXcxY1hPWnIyMGVE
            UllsU0pZbHlubExTSnc4TjlranZDV28KoyLKG1+/sQ0ir7BNZMSjnl9+U5JayG+Z
            OTb3eAIT4avb2SUelzUulbRW0Y4pAsRU9G6Ph5OUyRssb+W9mUfiKw==
            -----END AGE ENCRYPTED FILE-----
    lastmodified: "2026-12-31T07:05:21Z"
    mac: ENC[AES256_GCM,data:fq6mWbZGP+1v/2tBRknpouYJLek2rJb7iJEpxYZ0acgOmbLfwrdrVNTBaFE2zWWWLrjtou4eYdKi2tK2/7/O8PNpXNQqivQuWZxjKLwTyunCZi+bBI5Ebs6YSc1tV20DeBK1dOVqN1mVBUkf38WGyAGLmABnAbF4cmmwxW1BKGE=,iv:1b7qUMNcFsK5OYXrJ/0ii/IYHFz9JMz01DBdWwUqrAQ=,tag:MoUTo5mrNvUTateyxtoS6Q==,type:str]
    encrypted_regex: ^(data|stringData)$
    version: 3.11.0
