package ingot.simulation;

import ingot.sim.Fault;
import ingot.sim.Kubeadm;

/**
 * A system image.
 *
 * @param kubeadm absent if its first boot installs the declared version
 * @param flaw what every host that runs it suffers from; absent if it is good
 */
record Image(int number, String kubeadm, Fault flaw) {
    static final Image FIRST = good(0);

    static Image good(int number) {
        return new Image(number, null, null);
    }

    static Image bad(int number, Fault flaw) {
        return new Image(number, null, flaw);
    }

    String digest() {
        return "sha256:" + "%02x".formatted(10 + number).repeat(32);
    }

    String kubeadmFor(String declared) {
        return kubeadm != null ? kubeadm : declared != null ? declared : Kubeadm.VERSION;
    }
}
