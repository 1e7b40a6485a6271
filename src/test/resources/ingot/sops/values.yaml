apiVersion: v1
kind: Secret
metadata:
    name: bmc
stringData:
    #ENC[AES256_GCM,data:+XtawooVJnrA6pG3y4FpEuU6,iv:6kodMhjwucgqNoIPb8y+uzKq0HW/t41Yr9l5Fp8YuD4=,tag:RKM6d25xiRaEuLucUMbP1Q==,type:comment]
    username: ENC[AES256_GCM,data:pe6198A+n90=,iv:9f76Ogj7iVEFYez2biUpnNxMoP3pcepd8mn7Kc8zUPo=,tag:A44QvLr08CpvuKgT7l/75w==,type:str]
    password: ENC[AES256_GCM,data:MKQ5l8v7AKcb7teiRw==,iv:pNwTScuTP07hYgU1NBhxeRASNL/BlZDSjXrygQYdIEc=,tag:OgaUDmyAXsiethDp2WILVA==,type:str]
data:
    previousPassword: ENC[AES256_GCM,data:EQKrrCBY6RhByUhodFpN2Q==,iv:TFNI/WGRBtyrWvzgT0beNjo+N8v9OK5nEotTRE/S9oQ=,tag:V3LHWAumeBmUW2jTEIBHEA==,type:str]
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBBR1RXdjFvdUc1OG5sUTQ5
            S0E3R3F4blRrWE1XQVQxMkJvUTA1eTlMTWo0ClV2Q3pDSXJ6VHkrRE9EaFZuZTha
            ZndzaUM4M0packg2cGhEWUZ0azRMSzgKLS0tIFlGdGpwWHgxMDRHZHRhb2NibExR
            Tk9ERU1jWjZxMzRHNjhDQXpJS2hJN3cKrcc+dywVZ3kjbsxn2dOF1NhhBKDUApgg
            iCOv+PHFKXfr6q0rvwCbZtTDLwPf9WbKSkvEXuGcOn3ZIUPe2Q7+4w==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1slgwk5lwxlfyc6ch24zlzwgaevcz226y4g4hw4rjv6sq8qdu3u9q79mjt0
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-25T17:41:00Z"
    mac: ENC[AES256_GCM,data:XxRLjCyaa6f5d29SiuQRwGtt0b4xGFyAX5MDKu1bwzYcugL8lyCLUPCiKPNh1tEHrEtInLPJRAFl642DKCNLDooSeIeBnuEOPVWQKL2feWU/iqQLRJfrypCcVB+aSJfX9hLYhRLBZLk7nPZfmX5IyKfUr0k7E8kVXP7Ku+Enaq0=,iv:y3XhJFrY7820g1NcDHqmPJNdt3ZHW1NA5epdgPOofqg=,tag:VjevOeIzZmLseZM4HW5tyw==,type:str]
    version: 3.13.1
