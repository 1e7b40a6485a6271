package ingot.boot.kubeadm;

/**
 * Builds the reporter, the shell script that every installed system runs to tell the daemon that it has booted. On a
 * cluster member, the reporter goes on to report the node's state and to run kubeadm when it is ordered to.
 */
public final class ReporterScript {
    private static final String BODY = ScriptResources.read("reporter.sh");

    private ReporterScript() {}

    /**
     * Returns the script that an installed system runs at every boot. The script moves itself to the background unless
     * it is given the argument {@code call}.
     */
    public static String of(String bootedUrl, String pin, String token, boolean member) {
        return "#!/bin/sh\nurl='%s'\npin='%s'\ntoken='%s'\n%s\n%s"
                .formatted(bootedUrl, pin, token, member ? "member=yes\n" : "", BODY);
    }
}
