package ingot.boot.http;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.BaseIso;
import ingot.boot.BootCatalog;
import ingot.boot.BootFile;
import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.BootIso;
import ingot.boot.GrubScripts;
import ingot.boot.Traffic;
import ingot.boot.image.CachedImage;
import ingot.boot.image.ImageCache;
import ingot.fleet.Architecture;
import ingot.fleet.BootFallback;
import ingot.fleet.Mac;
import ingot.status.report.BootEvent;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Handles the requests on the plain port, which serves the UEFI loader, scripts, the kernel, the initrd, the
 * toolkit, ISOs and images.
 */
record DownloadRoutes(
        Supplier<Endpoint> endpoint, Path files, BootHosts hosts, ImageCache images, ImagePaths imagePaths)
        implements Handler<HttpServerRequest> {

    private static final Pattern BOOT = Pattern.compile("/boot/([^/]+)/([^/]+)");
    private static final Pattern ISO =
            Pattern.compile("/media/(\\p{XDigit}{1,128})/(\\p{XDigit}{1,128})/" + Pattern.quote(BaseIso.NAME));

    static String isoPath(String attempt, String key) {
        return "/media/" + attempt + "/" + key + "/" + BaseIso.NAME;
    }

    @Override
    public void handle(HttpServerRequest request) {
        // shim puts two slashes before the name of GRUB.
        String path = requireNonNullElse(request.path(), "").replace("//", "/");
        Matcher boot = BOOT.matcher(path);
        Matcher image = ImagePaths.FORM.matcher(path);
        Matcher iso = ISO.matcher(path);
        Optional<Mac> mac = boot.matches() ? Mac.parse(boot.group(1)) : Optional.empty();
        // A DHCP server that gives every host the same URL names the loader without a MAC.
        Optional<BootFile> open = path.startsWith("/") ? BootCatalog.forAnyone(path.substring(1)) : Optional.empty();
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            request.response().putHeader("Allow", "GET, HEAD");
            TextReplies.text(request, 405, "This port only serves files. Calls go to the TLS port.\n");
        } else if (path.equals(LoaderScripts.ENTRY_PATH))
            TextReplies.text(request, 200, LoaderScripts.entry(endpoint.get()));
        else if (path.equals(GrubScripts.ENTRY_PATH))
            TextReplies.text(request, 200, GrubScripts.entry(endpoint.get().plain()));
        else if (open.isPresent()) send(request, open.get(), () -> {});
        else if (mac.isPresent()) bootFile(request, mac.get(), boot.group(2));
        else if (iso.matches()) iso(request, hosts.iso(iso.group(1), iso.group(2)));
        else if (image.matches()) image(request, image);
        else notFound(request);
    }

    private void bootFile(HttpServerRequest request, Mac mac, String name) {
        BootHost host = hosts.byMac(mac);
        BootFile file = host == null
                ? null
                : BootCatalog.byHttp(name, host.architecture()).orElse(null);
        Architecture ofGrub = GrubScripts.askedBy(name).orElse(null);
        if (name.equals(LoaderScripts.NAME)) {
            if (host != null) saw(request, mac, BootEvent.SCRIPT_FETCHED);
            script(request, host);
        } else if (ofGrub != null) {
            grubScript(request, host, ofGrub);
        } else if (file != null) {
            send(request, file, () -> saw(request, mac, file.proves()));
        } else notFound(request);
    }

    private void script(HttpServerRequest request, @Nullable BootHost host) {
        if (host != null && host.installer() != null) {
            TextReplies.text(request, 200, LoaderScripts.installer(endpoint.get(), host, host.installer()));
            return;
        }
        switch (host == null ? BootFallback.NONE : host.fallback()) {
            case NONE -> TextReplies.text(request, 200, LoaderScripts.NEXT_DEVICE);
            case EXIT -> TextReplies.text(request, 200, LoaderScripts.EXIT);
            case SANBOOT -> TextReplies.text(request, 200, LoaderScripts.FIRST_DISK);
            case NOT_FOUND -> notFound(request);
        }
    }

    private void grubScript(HttpServerRequest request, @Nullable BootHost host, Architecture asker) {
        String script = GrubScripts.NEXT_DEVICE;
        if (host != null && host.architecture() != asker) {
            saw(request, host.mac(), BootEvent.OTHER_ARCHITECTURE);
        } else if (host != null && host.installer() != null) {
            saw(request, host.mac(), BootEvent.SCRIPT_FETCHED);
            script = GrubScripts.installer(
                    endpoint.get().plain(),
                    host,
                    LoaderScripts.networkArguments(endpoint.get(), host, host.installer()));
        }
        TextReplies.text(request, 200, script);
    }

    private void saw(HttpServerRequest request, Mac mac, @Nullable BootEvent event) {
        if (event != null && request.method().equals(HttpMethod.GET)) hosts.saw(mac, event);
    }

    private void image(HttpServerRequest request, Matcher path) {
        if (!hosts.admits(path.group("attempt"), path.group("token")) || !imagePaths.hasValidSignature(path)) {
            TextReplies.text(request, 403, "No such attempt.\n");
            return;
        }
        CachedImage image = images.find("sha256:" + path.group("sha256"));
        // A daemon that lost its data directory is fetching the image again. A 503 makes the installer keep asking.
        if (image == null) TextReplies.text(request, 503, "The image is not in the cache.\n");
        else FileReply.send(request, image.file(), counted(Traffic.IMAGE_SENT, Traffic.IMAGE_BYTES), () -> {});
    }

    private void send(HttpServerRequest request, BootFile file, Runnable onEnd) {
        FileReply.send(request, file.in(files), counted(Traffic.BOOT_FILE_SENT, Traffic.BOOT_FILE_BYTES), onEnd);
    }

    private LongConsumer counted(Traffic downloads, Traffic bytes) {
        return length -> {
            hosts.count(downloads, 1);
            hosts.count(bytes, length);
        };
    }

    private void iso(HttpServerRequest request, @Nullable BootIso iso) {
        if (iso == null) notFound(request);
        else IsoReply.send(request, endpoint.get(), files, hosts, iso);
    }

    private static void notFound(HttpServerRequest request) {
        TextReplies.text(request, 404, "No such file.\n");
    }
}
