package ingot.boot;

import ingot.fleet.Architecture;
import ingot.fleet.ControlPlane;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.fleet.SecretValues;
import ingot.status.host.DiskMark;
import ingot.status.host.Stamp;
import ingot.status.report.Disk;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The daemon's answer to a call from an installer or an installed system. */
public sealed interface Order {
    /**
     * Tells the caller to make the same call again later. In answer to {@code Working}, this order means "carry on".
     */
    record Wait() implements Order {}

    /**
     * Tells the installer to write the stamp's image to the disk, then the first-boot data, then the stamp.
     *
     * @param mirror the second disk of a mirror, or null to write {@code disk} alone
     * @param mark stays on the disk for as long as the write is unfinished
     * @param disable the disks with an old install. Once the stamp is written, the mark replaces their partition tables
     */
    record Write(
            Disk disk,
            @Nullable Disk mirror,
            Host host,
            Profile profile,
            Stamp stamp,
            String firstBootToken,
            SecretValues secrets,
            DiskMark mark,
            List<Disk> disable)
            implements Order {}

    /** Tells a cluster member to report again soon, and to say whether the API at this HOST:PORT answers. */
    record Probe(String endpoint) implements Order {}

    /**
     * Tells a cluster member to run kubeadm, unless it has already begun this run.
     *
     * @param run the run's id, in hex digits
     * @param host a host whose {@code member} is set
     * @param token the bootstrap token to join with, or null for {@code kubeadm init}
     * @param authorities PEM files by their paths below /etc/kubernetes/pki; a worker gets only ca.crt
     * @param slot the host's position among the control-plane hosts, from 0, which staggers their certificate renewals
     * @param upgrade whether the host brings a new version to the control plane. The last host to do so also upgrades
     *     the add-ons
     * @param readOnlyUsr whether Ignition sets up any control-plane host of the cluster; such a host can't write to
     *     /usr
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

    /** Tells a cluster member to stop this kubeadm run and undo it, if it is the last run that the member began. */
    record Reset(String run) implements Order {}

    /** Tells the installer to erase the disks. Each disk keeps the mark until the rest of it has been erased. */
    record Wipe(List<Disk> disks, DiskMark mark) implements Order {}

    /** Tells the installer to test the hardware for this long, without writing to any disk. */
    record BurnIn(Duration duration, Architecture architecture) implements Order {}

    /** Tells the installer to become a rescue system that lets these keys in, and to take no order from then on. */
    record Rescue(List<String> sshKeys, Architecture architecture) implements Order {}

    record Reboot() implements Order {}

    record PowerOff() implements Order {}

    /** Tells an installed system that the daemon has heard it, so it can stop calling. */
    record Done() implements Order {}

    /**
     * Tells the caller that its attempt is unknown or its token is wrong. An installer then reboots, and an installed
     * system stops calling.
     */
    record Unknown() implements Order {}
}
