package ingot.status.discovered;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A BMC that answered in one of the Fleet's ranges.
 *
 * @param address the address as a Host would have it
 * @param certificate the fingerprint of its certificate; null without TLS
 * @param detail why the login failed or was withheld; otherwise null
 * @param refusedLogin a keyed digest of the login that the BMC refused, which is never offered again
 * @param otherAddresses further addresses at which the same machine's BMC answers
 */
public record FoundBmc(
        String address,
        @Nullable String certificate,
        Login login,
        @Nullable String detail,
        @Nullable String refusedLogin,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> otherAddresses) {

    public enum Login {
        /** This is pushed before the login, so that the next daemon knows that it may have been tried. */
        PENDING(
                "A BMC answers, and ingot is about to log in.",
                "Wait. After a restart of the daemon, this takes up to 30 minutes."),
        ACCEPTED("The BMC took the login.", "To make it a Host, run: ingot accept {id}"),
        EXPIRED(
                "The BMC took the login, and shows nothing until its password is changed.",
                "Run ingot accept {id}, and let ingot set a new password with changeBmcPasswords: true in the Fleet."),
        REFUSED(
                "The BMC refused the login, which ingot does not try again.",
                "Correct the range's Secret, or run: ingot accept {id} --credentials NAME"),
        UNTRUSTED(
                "The range's tls does not trust the BMC's certificate, so it got no login.",
                "Give the range a tls that trusts the certificate. Or, if it is your BMC's, run: ingot accept {id}"),
        WITHHELD("The BMC got no login.", "Give the range a Secret that ingot may use, or run: ingot accept {id}"),
        FAILED(
                "The BMC could not be read.",
                "Fix that; ingot tries again within 30 minutes. Or write its Hosts by hand.");

        final String message;
        final String remedy;

        Login(String message, String remedy) {
            this.message = message;
            this.remedy = remedy;
        }

        public boolean worked() {
            return this == ACCEPTED || this == EXPIRED;
        }
    }

    public FoundBmc with(Login next, @Nullable String why) {
        return new FoundBmc(address, certificate, next, why, refusedLogin, otherAddresses);
    }

    public FoundBmc refusing(String digest) {
        return new FoundBmc(address, certificate, Login.REFUSED, null, digest, otherAddresses);
    }

    public FoundBmc showing(@Nullable String fingerprint) {
        return new FoundBmc(address, fingerprint, login, detail, refusedLogin, otherAddresses);
    }

    public FoundBmc alsoAt(Stream<String> addresses) {
        return new FoundBmc(
                address,
                certificate,
                login,
                detail,
                refusedLogin,
                addresses.distinct().sorted().toList());
    }

    public Stream<String> addresses() {
        return Stream.concat(Stream.of(address), otherAddresses.stream());
    }
}
