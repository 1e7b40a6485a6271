package ingot.simulation;

import ingot.sim.Kubeadm;

/** What a person has declared for all hosts: what they are made from, and how a change may reach them. */
final class Terms {
    Image image = Image.FIRST;
    /** Absent if the image's digest is written out. */
    String checksumUrl;

    String version = Kubeadm.VERSION;
    boolean rolling;
    /** Both the profile's and the cluster's. */
    int maxUnavailable = 1;
    /** The items of a list in YAML. */
    String windows = "";

    Terms copy() {
        Terms copy = new Terms();
        copy.image = image;
        copy.checksumUrl = checksumUrl;
        copy.version = version;
        copy.rolling = rolling;
        copy.maxUnavailable = maxUnavailable;
        copy.windows = windows;
        return copy;
    }

    String profile() {
        return """
                apiVersion: ingot/v1
                kind: Profile
                metadata: {name: os}
                spec:
                  image: {url: "https://images.test/os.raw", checksum: "%s"}
                  onChange: %s
                  maxUnavailable: %d
                """.formatted(
                checksumUrl != null ? checksumUrl : image.digest(), rolling ? "rolling" : "hold", maxUnavailable);
    }

    @Override
    public String toString() {
        return "%s, %s, %s, %d at a time %s"
                .formatted(image, version, rolling ? "rolling" : "hold", maxUnavailable, windows);
    }
}
