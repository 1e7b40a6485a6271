package ingot.boot.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.BootCatalog;
import ingot.boot.BootFile;
import ingot.boot.KeyValues;
import ingot.boot.MarkFile;
import ingot.boot.Order;
import ingot.boot.StampFile;
import ingot.boot.image.CachedImage;
import ingot.boot.image.ImageCache;
import ingot.boot.kubeadm.KubeadmOrder;
import ingot.fleet.Architecture;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;

/** Writes an {@link Order} as the {@code key=value} lines that the installer and the reporter understand. */
record OrderWriter(Endpoint endpoint, Path files, ImageCache images, ImagePaths imagePaths) {
    String render(Order order, String attempt, String token) {
        if (order instanceof Order.Write write)
            return write(write, attempt, token).text();
        if (order instanceof Order.Wipe wipe) {
            KeyValues reply = order("erase");
            wipe.disks().forEach(disk -> reply.add("disk", disk.name()));
            return reply.add("mark", base64(MarkFile.write(wipe.mark()))).text();
        }
        if (order instanceof Order.BurnIn burnIn) {
            long wholeSeconds = burnIn.duration().plusMillis(999).toSeconds();
            return withToolkit("burnin", burnIn.architecture())
                    .add("seconds", wholeSeconds)
                    .text();
        }
        if (order instanceof Order.Rescue rescue) {
            KeyValues reply = withToolkit("rescue", rescue.architecture());
            // A tab may separate the parts of a key, and would be dropped as a control character.
            rescue.sshKeys().forEach(key -> reply.add("key", key.replace('\t', ' ')));
            return reply.text();
        }
        if (order instanceof Order.Probe probe)
            return order("probe").add("endpoint", probe.endpoint()).text();
        if (order instanceof Order.Join run) return KubeadmOrder.of(run).text();
        if (order instanceof Order.Reset reset)
            return order("reset").add("run", reset.run()).text();
        if (order instanceof Order.Wait) return order("wait").text();
        if (order instanceof Order.Reboot) return order("reboot").text();
        if (order instanceof Order.PowerOff) return order("poweroff").text();
        if (order instanceof Order.Done) return order("done").text();
        if (order instanceof Order.Unknown) return order("unknown").text();
        throw new IllegalArgumentException("no words for " + order.getClass());
    }

    private KeyValues write(Order.Write write, String attempt, String token) {
        CachedImage image = images.find(write.stamp().image());
        if (image == null) {
            // Asking for the image's state starts its download. The disk is better left as it is until the download
            // ends.
            images.state(write.profile().image());
            return order("wait");
        }
        KeyValues reply = order("write")
                .add("disk", write.disk().name())
                .add("clock", Instant.now().getEpochSecond())
                .add("image.url", endpoint.plainUrl(imagePaths.of(attempt, token, image.sha256())))
                .add("image.sha256", image.fileSha256())
                .add("image.compression", image.compression().name().toLowerCase(Locale.ROOT));
        if (write.profile().ignition() != null) {
            reply.add("ignition", base64(FirstBootData.ignition(write, endpoint).getBytes(UTF_8)));
        } else {
            FirstBootData.files(write, endpoint)
                    .forEach((name, text) -> reply.add("file", name + ":" + base64(text.getBytes(UTF_8))));
        }
        if (write.mirror() != null) reply.add("mirror", write.mirror().name());
        write.disable().forEach(disk -> reply.add("disable", disk.name()));
        return reply.add("mark", base64(MarkFile.write(write.mark())))
                .add("stamp", base64(StampFile.write(write.stamp())));
    }

    /** If the toolkit is missing, the digest is empty, and the installer reports that as the order's failure. */
    private KeyValues withToolkit(String word, Architecture architecture) {
        BootFile toolkit = BootCatalog.toolkit(architecture);
        return order(word)
                .add("toolkit.url", endpoint.plainUrl("/" + toolkit.name()))
                .add("toolkit.sha256", toolkit.sha256(files));
    }

    private static KeyValues order(String word) {
        return new KeyValues().add("order", word);
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
