package ingot.status.report;

/** Why a request to a BMC failed. The detail is one plain sentence, the same each time, and holds no secret. */
public record BmcFault(Kind kind, String detail) {
    public enum Kind {
        NAME_NOT_RESOLVED,
        CONNECTION_REFUSED,
        /** No answer in time. If the request was a change, it may have happened. */
        SILENT,
        /** The detail gives the fingerprint seen. */
        TLS_UNTRUSTED,
        LOGIN_REFUSED,
        /** The detail lists the systems found. */
        SYSTEM_NOT_FOUND,
        /** Passes by itself, such as a full session table. */
        BUSY,
        /** It has no virtual CD drive, or no licence for it. */
        NO_MEDIA,
        /** It answered with an error, or with something that can't be used. */
        REJECTED
    }
}
