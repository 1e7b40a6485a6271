package ingot.reconcile.secrets;

import ingot.fleet.BmcSpec;
import ingot.secrets.Credentials;
import ingot.secrets.Signer;

/** Names a login to one BMC in a record. Nobody can guess the password from it without the daemon's key. */
public final class LoginDigest {
    private LoginDigest() {}

    public static String of(BmcSpec bmc, Credentials login, Signer signer) {
        String text = String.join("\0", bmc.address().host(), login.username(), login.password());
        return signer.sign("login", text).substring(0, 16);
    }
}
