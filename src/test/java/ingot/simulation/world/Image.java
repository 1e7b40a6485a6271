package ingot.simulation.world;

import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;

/**
 * A simulated system image.
 *
 * @param kubeadm the version of kubeadm in the image, or null if the first boot installs the declared version
 * @param flaw the fault of every host that runs the image, or null if the image is good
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
