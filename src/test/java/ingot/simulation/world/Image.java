package ingot.simulation.world;

import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;

/**
 * A system image.
 *
 * @param kubeadm absent if its first boot installs the declared version
 * @param flaw what every host that runs it suffers from; absent if it is good
 */
public record Image(int number, String kubeadm, Fault flaw) {
    public static final Image FIRST = good(0);

    public static Image good(int number) {
        return new Image(number, null, null);
    }

    public static Image bad(int number, Fault flaw) {
        return new Image(number, null, flaw);
    }

    String digest() {
        return "sha256:" + "%02x".formatted(10 + number).repeat(32);
    }

    String kubeadmFor(String declared) {
        return kubeadm != null ? kubeadm : declared != null ? declared : KubeadmProgram.VERSION;
    }
}
