# Checks each merge request, and attaches what merging it would do.
# Set the CI variable INGOT_SOURCE to the clone URL of ingot's source, and INGOT_REF to the daemon's version.
plan:
  image: maven:3-eclipse-temurin-17
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - git clone "${INGOT_SOURCE:?set this variable to the clone URL of ingot}" /tmp/ingot
    - git -C /tmp/ingot checkout --quiet "${INGOT_REF:-HEAD}"
    # The newest status is on the target branch, or on the status branch.
    - git fetch origin '+refs/heads/*:refs/remotes/origin/*'
    - git -c user.name=ci -c user.email=ci@localhost merge --no-edit "origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - /tmp/ingot/ingot validate .
    - /tmp/ingot/ingot plan . --markdown > plan.md
    # Add --fail-on-wipe to turn the job red when a disk will or may be wiped.
    - /tmp/ingot/ingot plan .
  artifacts:
    when: always
    expose_as: plan
    paths: [plan.md]
