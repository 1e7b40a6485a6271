package ingot.bmc;

import ingot.status.report.BmcFault.Kind;

/** Creates the refusals of a new password that read the same over every protocol. */
public final class PasswordRefusals {
    private PasswordRefusals() {}

    /** Reports that the BMC took a new password with which no login is possible. */
    public static BmcException unusable(boolean restored) {
        return new BmcException(
                Kind.PASSWORD_REFUSED,
                "The BMC accepted the new password but refuses a login with it, perhaps because it shortened it. "
                        + (restored
                                ? "ingot has put the previous password back."
                                : "ingot could not put the previous password back."));
    }

    public static BmcException forbidden() {
        return new BmcException(Kind.PASSWORD_REFUSED, "The account lacks the right to change its password.");
    }

    public static BmcException noAccount() {
        return new BmcException(
                Kind.PASSWORD_REFUSED,
                "The BMC shows no local account with this user name, so its password can't be changed.");
    }
}
