package ingot.boot.kubeadm;

import ingot.fleet.Host;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Builds the reporter, the shell script that every installed system runs to tell the daemon that it has booted. On a
 * cluster member, the reporter goes on to report the node's state and to run kubeadm when it is ordered to.
 */
public final class ReporterScript {
    private static final String BODY = ScriptResources.read("reporter.sh");

    /** Something about the installed system that changes what the script does. Each sets a variable of its name. */
    public enum Trait {
        MEMBER,
        MIRROR,
        /** The first-boot data has secrets, which an error message could quote. */
        SECRETS;

        public static Set<Trait> of(Host host) {
            Set<Trait> traits = EnumSet.noneOf(Trait.class);
            if (host.member() != null) traits.add(MEMBER);
            if (host.rootDisk().mirror()) traits.add(MIRROR);
            if (!host.templateValues().secrets().isEmpty()) traits.add(SECRETS);
            return traits;
        }
    }

    private ReporterScript() {}

    /**
     * Returns the script that an installed system runs at every boot. The script moves itself to the background unless
     * it is given the argument {@code call}.
     */
    public static String of(String bootedUrl, String pin, String token, Set<Trait> traits) {
        String settings = traits.stream()
                .map(trait -> trait.name().toLowerCase(Locale.ROOT) + "=yes\n")
                .collect(Collectors.joining());
        return "#!/bin/sh\nurl='%s'\npin='%s'\ntoken='%s'\n%s\n%s".formatted(bootedUrl, pin, token, settings, BODY);
    }
}
