apiVersion: ENC[AES256_GCM,data:pts=,iv:Co+f3W4N+sea3QJQg1BlnhmXcl431tVWJNgp37GTy6E=,tag:zHXcOrjTsnZduHjVcdjCOQ==,type:str]
kind: ENC[AES256_GCM,data:YQciQSts,iv:vgwB7o+0crxbqwSp6Fuod4Ma0PBauCLTJ3Xx2VwfJ44=,tag:XbAsauER5Rh2H2o4ZCXvOw==,type:str]
metadata:
    name: ENC[AES256_GCM,data:NqghTv0=,iv:3Wd2bsLS07+yEF1YK6Jxsr190FUOmSdYuMdwlCW4iuU=,tag:1fBnTCQg5ArddCCejszDag==,type:str]
stringData:
    #ENC[AES256_GCM,data:dToYzrpLC2oLZxZbk3TLA7wv,iv:KIBCbRUOzDI7FJ8mLh3qEUrp/sqEhZ9WACRVURe12p0=,tag:pjmctZXUV7xOEerThKByDg==,type:comment]
    username: ENC[AES256_GCM,data:3ua+MjeFhFA=,iv:le870N1+oYIVjlMoGc4YhI0QW1Kwp8dcaVMj6Z4XP28=,tag:YItCYahUQPZZCc4EuDXDFw==,type:str]
    password: ENC[AES256_GCM,data:2ba6rW4Pj0ASYGixOw==,iv:spCdVOCG6TZtR2vVoZeyWiESjAxbX0vCl9TB2qgpeZU=,tag:kyqfkK73yvteYvZVo5TJgQ==,type:str]
data:
    previousPassword: ENC[AES256_GCM,data:PhviC7PpOEXtKUFqhXVJYA==,iv:1VfKdYCwcFAKnufazp5L6FnZLmVp+FDnt1D8uTMiOmw=,tag:i/1Veul9fw9K6DJtn675zg==,type:str]
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBFbEp4cDZ5aTdIdXNqeFFy
            NXJHWU8wWTNPQ1BjZFY0cjVsaFB1aXZjT0hZCmFxWTJrdTlpZlNqQVZGMk5JcVVW
            WUVmWFpTWVVXU0dBMW1qRVVSZXBKM3MKLS0tIFZzaXJibG9EMXFMWDN3N3d6blo4
            c2E1QnpSMjU3MDVLUkZaUGZhNGJNNTAK1Cf+ix0mdNsD6z6b3n58sDI6p88LBaai
            D5Kc+CB/BcD1E7CTuMJtf2e7MjtDYjvnU/6SYdbta0RiHdndGjqFEA==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1slgwk5lwxlfyc6ch24zlzwgaevcz226y4g4hw4rjv6sq8qdu3u9q79mjt0
    lastmodified: "2026-12-25T17:41:00Z"
    mac: ENC[AES256_GCM,data:+3lTcfqqh8+NwdHiiLbC6Ov/8TZo0FNTEce8ypJXFh7ncsYrXJ5FSe8wWM5bv4VH7H+V3owa5SU4SfY5JIIPpe4kXSQzyXih6tyUvK094Ddxjiarxk0jSfIrJ5H4JA9U/Cs6RZDoh6jd+u5/r6cwUNGKFqqevN9ciu2JA62IfGA=,iv:TN7eqJiWop53tPS94TeAucsLZW8uf+o3G1EJTrpIDMQ=,tag:nMxmT72O6FRwC/HteWV3yA==,type:str]
    unencrypted_suffix: _unencrypted
    version: 3.13.1
