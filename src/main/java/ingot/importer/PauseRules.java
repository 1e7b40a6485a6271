package ingot.importer;

import ingot.fleet.Host;
import ingot.importer.Remarks.Kind;
import java.util.stream.Stream;

/** Pauses a host whose install would lack something that its inventory asks for. */
final class PauseRules {
    private PauseRules() {}

    /**
     * Pauses the host if need be. Call this last, when all that the host lacks is known. A host without a profile is
     * paused too, since it may be given one later.
     */
    static void apply(ImportedHost host) {
        if (host.spec.get("state") == Host.State.ADOPTED) {
            warnOfReinstall(host);
        } else if (!host.unmet.isEmpty()) {
            host.spec.put("state", Host.State.PAUSED);
            host.unmet.forEach(what -> host.remarks.add(new ImportedHost.Remark(Kind.PAUSED, what)));
            host.note(
                    "state: paused; remove that once you have made up for what the install would lack, or can do without");
        } else if (host.image != null && !host.has("state")) {
            host.note(
                    "the host is available and has an image, so ingot will install it if it is off and its disk is empty");
        }
    }

    /**
     * Warns about an adopted host in place of pausing it. ingot does not write such a host, and {@code paused} would
     * replace the state that says that it is in use.
     */
    private static void warnOfReinstall(ImportedHost host) {
        host.unmet.forEach(host::dropped);
        if (!host.unmet.isEmpty())
            host.note("the host's present system is left alone, but a reinstall would lack what was not carried over");
        if (namesDiskOnlyByPosition(host))
            host.note("rootDisk names a position, where the installer may find another disk; add the disk's serial or"
                    + " wwn, or a reinstall will need a confirmation that names the disk");
    }

    private static boolean namesDiskOnlyByPosition(ImportedHost host) {
        boolean byId =
                host.spec.get("rootDisk.deviceName") instanceof String name && name.startsWith("/dev/disk/by-id/");
        return (host.has("rootDisk.deviceName") || host.has("rootDisk.hctl"))
                && !byId
                && Stream.of("serial", "wwn", "wwnWithExtension").noneMatch(hint -> host.has("rootDisk." + hint));
    }
}
