package ingot.status.report;

/**
 * Why a request to a BMC failed. The detail is one plain sentence that is the same each time and contains no secret.
 */
public record BmcFault(Kind kind, String detail) {
    public enum Kind {
        NAME_NOT_RESOLVED,
        CONNECTION_REFUSED,
        /** The BMC did not answer in time. If the request was a command, the BMC may still have carried it out. */
        SILENT,
        /** The BMC's certificate is not trusted. The detail gives its fingerprint. */
        TLS_UNTRUSTED,
        LOGIN_REFUSED,
        /** The BMC accepts the login, but allows nothing until the password is changed. */
        PASSWORD_EXPIRED,
        /** The BMC does not take the new password. The detail gives the BMC's rule, if the BMC names one. */
        PASSWORD_REFUSED,
        /** The address does not pick out one of the BMC's systems. The detail lists the systems found. */
        SYSTEM_NOT_FOUND,
        /** The BMC has a problem that ends by itself, such as a full session table. */
        BUSY,
        /** The BMC has no virtual CD drive, or no licence for it. */
        NO_MEDIA,
        /** The BMC answered with an error, or with something that ingot can't use. */
        REJECTED
    }
}
