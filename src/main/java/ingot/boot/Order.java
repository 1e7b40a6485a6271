package ingot.boot;

import ingot.fleet.ControlPlane;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.status.host.DiskMark;
import ingot.status.host.Stamp;
import ingot.status.report.Disk;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answer to a machine's call. */
public sealed interface Order {
    /** Nothing yet: make the same call again. To {@code Working} it means carry on. */
    record Wait() implements Order {}

    /**
     * Write the image with that digest to the disk, then the first-boot data, then the stamp.
     *
     * @param mark stands on the disk for as long as the write is unfinished
     * @param disable disks with an old install, which get the mark in place of their partition table once the stamp is written
     */
    record Write(
            Disk disk,
            Host host,
            Profile profile,
            Stamp stamp,
            String firstBootToken,
            DiskMark mark,
            List<Disk> disable)
            implements Order {}

    /** To a member: report again soon, and say how that HOST:PORT answers. */
    record Probe(String endpoint) implements Order {}

    /**
     * To a member: run kubeadm, unless this run has been begun already.
     *
     * @param run hex digits
     * @param host it has a {@code member}
     * @param token the bootstrap token to join with; absent for {@code kubeadm init}
     * @param authorities PEM files by their paths below /etc/kubernetes/pki; a worker gets only ca.crt
     * @param slot its place among the control-plane hosts, from 0, which staggers the renewal of their certificates
     * @param upgrade it brings a new version to the control plane, so the add-ons follow if it is the last to do so
     * @param readOnlyUsr one of the cluster's control-plane hosts is set up by Ignition, so can't write to /usr
     */
    record Join(
            String run,
            String node,
            Host host,
            ControlPlane controlPlane,
            String endpoint,
            @Nullable String token,
            Map<String, String> authorities,
            int slot,
            boolean upgrade,
            boolean readOnlyUsr)
            implements Order {
        @Override
        public String toString() {
            return "Join[" + run + "]";
        }
    }

    /** To a member: stop that run and undo it, if it is the last that was taken. */
    record Reset(String run) implements Order {}

    /** Erase the disks. Each holds the mark until the rest of it is erased. */
    record Wipe(List<Disk> disks, DiskMark mark) implements Order {}

    record Reboot() implements Order {}

    record PowerOff() implements Order {}

    /** The installed system was heard, and need never call again. */
    record Done() implements Order {}

    /** No such attempt, or a wrong token. An installer reboots; an installed system stops calling. */
    record Unknown() implements Order {}
}
