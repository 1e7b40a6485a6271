package ingot.decide;

import ingot.status.Reason;

/** What keeps a cluster from being Ready. */
record Waiting(Kind kind, Reason reason, String message) {
    enum Kind {
        /** For hosts, which have deadlines of their own. */
        HOSTS,
        /** For something that has just been asked for, and that the cluster's deadline covers. */
        WORK,
        /** For something that may be a passing blip in a cluster that was Ready. */
        HEALTH,
        /** For a first look, which says nothing yet. */
        LOOK,
        /** For a person. */
        PERSON
    }
}
