package ingot.decide.bmc;

import ingot.status.host.HostRecord;
import ingot.status.host.PasswordRotation;
import ingot.status.host.PasswordRotation.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which of a secret's two passwords a BMC is offered. Each is known only by a keyed digest. After a refusal the
 * other password gets one try, so at most two logins in a row are refused before ingot backs off.
 *
 * @param current the digest of the current password; empty if there is no secret
 */
public record BmcPasswords(
        String current, @Nullable String previous, @Nullable Step step) {
    private static final String AND = "-";

    /**
     * Continues from the record, so that neither a restart nor an edit of the other password repeats a refused login.
     */
    public static BmcPasswords resume(String current, @Nullable String previous, HostRecord record) {
        BmcPasswords fresh = new BmcPasswords(current, previous, null);
        if (previous == null) return fresh;
        PasswordRotation rotation = record.rotation();
        if (rotation != null && rotation.secret().equals(fresh.digest())) return fresh.at(rotation.step());
        List<String> refused = record.refusedLogin() == null
                ? List.of()
                : List.of(record.refusedLogin().split(AND, -1));
        if (refused.contains(current) == refused.contains(previous)) return fresh;
        return fresh.at(refused.contains(current) ? Step.TRYING_PREVIOUS : Step.TRYING_CURRENT);
    }

    /** Returns the digest of the whole secret, with both passwords. */
    public String digest() {
        return previous == null ? current : current + AND + previous;
    }

    public boolean offersPrevious() {
        return step == Step.TRYING_PREVIOUS || step == Step.ON_PREVIOUS;
    }

    /** Whether a refusal now would leave the other password to try. */
    public boolean hasFallback() {
        return previous != null && (step == null || step == Step.ON_PREVIOUS);
    }

    public BmcPasswords accepted() {
        return at(offersPrevious() ? Step.ON_PREVIOUS : null);
    }

    public BmcPasswords refused() {
        if (!hasFallback()) return at(null);
        return at(offersPrevious() ? Step.TRYING_CURRENT : Step.TRYING_PREVIOUS);
    }

    private BmcPasswords at(@Nullable Step next) {
        return new BmcPasswords(current, previous, next);
    }
}
