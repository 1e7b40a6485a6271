package ingot.decide.identity;

import ingot.decide.DaemonState;
import ingot.decide.Durations;
import ingot.decide.HostContext;
import ingot.decide.HostSituation;
import ingot.decide.drift.InputChanges;
import ingot.fleet.Host;
import ingot.fleet.Ipv4;
import ingot.fleet.Network;
import ingot.fleet.Policy;
import ingot.fleet.Profile;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.report.BootSetup;
import ingot.status.report.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may use a host's tokens. Anyone who knows a MAC can fetch the installer's token, so the caller's address
 * is checked too.
 */
public final class CallerIdentity {
    /** A boot that is silent for longer than this has ended, since an installer at work calls every 30 seconds. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(100);

    public enum Verdict {
        ACCEPTED,
        /** The call does not come from the host's address. */
        WRONG_ADDRESS,
        /** The attempt is bound to an installer at another address. */
        SECOND_CLAIMANT,
        /**
         * The call comes from the right address but another boot, while the boot with the permit may still be at work.
         */
        OTHER_BOOT
    }

    /** A call that was refused, and that the host's status must report. */
    public record Refusal(String source, Verdict why) {}

    private CallerIdentity() {}

    /**
     * Whether the Host's address is on the boot network. An installer that boots from the network can then be told that
     * address, even beside another DHCP server.
     */
    public static boolean addressIsOnBootNetwork(Host host, BootSetup boot) {
        Network network = host.network();
        if (network == null || boot.address() == null || host.primaryVlan() != null) return false;
        int hostBits = 32 - network.prefixLength();
        String base = network.cidr().substring(0, network.cidr().indexOf('/'));
        return Ipv4.number(base) >> hostBits == Ipv4.number(boot.address()) >> hostBits;
    }

    /** Whether anyone who knows the host's MAC could be given its user data, or its cluster's credentials. */
    public static boolean unprotected(Host host, @Nullable Profile profile) {
        return host.address() == null
                && profile != null
                && (host.member() != null || profile.userData() != null || profile.ignition() != null);
    }

    /**
     * Decides whether to accept a call whose token is right.
     *
     * @param host the host's document; null while that is not valid
     * @param permittedSilence how long ago the boot that has the permit last called
     */
    public static Verdict judge(
            HostSituation.Incoming incoming,
            @Nullable Host host,
            HostRecord record,
            Policy policy,
            DaemonState.Dhcp dhcp,
            BootSetup boot,
            Duration permittedSilence) {
        String source = incoming.source();
        boolean proxy = policy.bootProxies().contains(source);
        Attempt attempt = record.attempt();
        String bootId = incoming.call().boot();
        if (bootId == null || attempt == null) {
            List<String> own = systemAddresses(host, record);
            return proxy || own.isEmpty() || own.contains(source) ? Verdict.ACCEPTED : Verdict.WRONG_ADDRESS;
        }
        Attempt.Permit permit = attempt.permit();
        String bound = permit != null || !attempt.runsInstaller() ? record.caller() : null;
        if (!source.equals(bound)) {
            String expected = installerAddress(host, record, attempt, dhcp, boot);
            if (!proxy && expected != null && !expected.equals(source)) return Verdict.WRONG_ADDRESS;
            if (bound != null && !(proxy && policy.bootProxies().contains(bound))) return Verdict.SECOND_CLAIMANT;
        }
        if (permit == null || permit.boot().equals(bootId) || !attempt.active()) return Verdict.ACCEPTED;
        // A machine that was reset in the middle of its write reports again, and its earlier boot then stays silent.
        Duration gone = Durations.atMost(policy.timeouts().install().dividedBy(10), LONGEST_SILENCE);
        return incoming.call() instanceof Call.Report && permittedSilence.compareTo(gone) >= 0
                ? Verdict.ACCEPTED
                : Verdict.OTHER_BOOT;
    }

    /**
     * Returns the only address from which the attempt's installer can call, or null if another DHCP server chooses it.
     */
    private static @Nullable String installerAddress(
            @Nullable Host host, HostRecord record, Attempt attempt, DaemonState.Dhcp dhcp, BootSetup boot) {
        Attempt.Media media = attempt.media();
        if (media != null && media.address() != null) return withoutPrefix(media.address());
        boolean told = dhcp == DaemonState.Dhcp.SERVER
                || (media == null && host != null && addressIsOnBootNetwork(host, boot));
        return told && record.declared() != null ? record.declared().address() : null;
    }

    /**
     * Returns the addresses that the host is declared with and the one that it was installed with. The list may be
     * empty.
     */
    private static List<String> systemAddresses(@Nullable Host host, HostRecord record) {
        List<String> addresses = new ArrayList<>();
        String installed = InputChanges.installedAddress(record);
        String declared = record.declared() == null ? null : record.declared().address();
        if (installed != null && !installed.equals(InputChanges.NONE)) addresses.add(installed);
        if (declared != null) addresses.add(declared);
        if (host != null && !addresses.isEmpty())
            host.interfaces()
                    .forEach(each -> each.addresses().forEach(address -> addresses.add(withoutPrefix(address))));
        return addresses;
    }

    private static String withoutPrefix(String address) {
        return address.split("/", 2)[0];
    }

    /** Records only the first refusal of each kind, so that a stranger can't cause a commit with every call. */
    public static void note(HostContext context) {
        if (context.situation.call() != null
                && context.situation.call().source().equals(context.draft.refusedCaller)) forget(context);
        Refusal refusal = context.situation.observed().refused();
        if (refusal == null) return;
        boolean shown =
                context.draft.conditions.stream().anyMatch(each -> each.type().equals(Condition.SOLE_CALLER));
        if (refusal.why() == Verdict.WRONG_ADDRESS) {
            if (shown) return;
            context.draft.refusedCaller = refusal.source();
            show(
                    context,
                    "A call with this host's token came from %s, which is not the host's address. The caller was given nothing."
                            .formatted(refusal.source()));
        } else if (!shown || context.draft.refusedCaller != null) {
            context.draft.refusedCaller = null;
            boolean member = context.draft.declared != null && context.draft.declared.cluster() != null;
            show(
                    context,
                    "A second installer claimed this host from %s, and was refused. If the first, at %s, was not the host, it may have the first-boot data with the profile's user data%s."
                            .formatted(
                                    refusal.source(),
                                    context.draft.caller,
                                    member ? ", and the credentials to join the cluster" : ""));
        }
    }

    private static void show(HostContext context, String message) {
        context.condition(Condition.SOLE_CALLER, new Finding(Reason.CALLER_REFUSED, message));
    }

    public static void forget(HostContext context) {
        context.draft.refusedCaller = null;
        context.condition(Condition.SOLE_CALLER, null);
    }
}
