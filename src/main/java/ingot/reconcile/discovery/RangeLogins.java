package ingot.reconcile.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.bmc.BmcPasswords;
import ingot.decide.discovery.ScanRules;
import ingot.fleet.BmcSpec;
import ingot.fleet.DesiredState;
import ingot.fleet.Discovery;
import ingot.fleet.Host;
import ingot.reconcile.secrets.LoginDigest;
import ingot.reconcile.secrets.SecretCache;
import ingot.secrets.Credentials;
import ingot.secrets.Secrets;
import ingot.secrets.Signer;
import ingot.status.host.HostRecord;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The login that each range's BMCs may be offered, as the Secrets are at one moment. */
record RangeLogins(Map<String, Credentials> byName, Map<String, String> obstacles) {
    static final RangeLogins NONE = new RangeLogins(Map.of(), Map.of());

    static RangeLogins of(DesiredState desired, Map<String, HostRecord> records, SecretCache secrets, Signer signer) {
        Set<String> ofHosts = new HashSet<>();
        for (Host host : desired.hosts().values()) {
            if (!(secrets.credentials(host.bmc().credentials()) instanceof Secrets.Lookup.Found found)) continue;
            ofHosts.add(found.credentials().password());
            HostRecord record = records.getOrDefault(host.name(), HostRecord.NEW);
            if (found.previous() != null
                    && !BmcPasswords.isOn(LoginDigest.of(host.bmc(), found.credentials(), signer), record))
                ofHosts.add(found.previous().password());
        }
        Map<String, Credentials> byName = new HashMap<>();
        Map<String, String> obstacles = new HashMap<>();
        for (Discovery.BmcRange range : desired.discovery().bmcs()) {
            String name = range.first().credentials();
            Secrets.Lookup secret = secrets.credentials(name);
            if (secret instanceof Secrets.Lookup.Missing missing) obstacles.put(name, missing.detail());
            if (!(secret instanceof Secrets.Lookup.Found found)) continue;
            // A BMC that is new to the fleet has not been given the new password yet.
            Credentials login = requireNonNullElse(found.previous(), found.credentials());
            // Anything in the range can pose as a BMC, and must not learn how to control the fleet's machines.
            if (ofHosts.contains(login.password()))
                obstacles.put(name, "The password of the secret '" + name + "' may also open a Host's BMC.");
            else byName.put(name, login);
        }
        return new RangeLogins(byName, obstacles);
    }

    ScanRules.Offer offer(BmcSpec bmc, Signer signer) {
        Credentials login = byName.get(bmc.credentials());
        if (login == null) return new ScanRules.Offer("", requireNonNull(obstacles.get(bmc.credentials())));
        return new ScanRules.Offer(LoginDigest.of(bmc, login, signer), null);
    }
}
