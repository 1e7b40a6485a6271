package ingot.git.objects;

import static java.nio.charset.StandardCharsets.US_ASCII;

import ingot.git.trust.DaemonSigningKey;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.GpgSignature;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/**
 * Collects objects and stores them as one pack. JGit's own pack inserter does not sync its files, so the pack is built
 * here and handed to JGit's pack parser, which syncs the files before it gives them their names.
 */
public final class PackBuilder {
    private static final int PACK_VERSION = 2;

    private final ObjectInserter.Formatter ids = new ObjectInserter.Formatter();
    private final Set<ObjectId> added = new HashSet<>();
    private final ByteArrayOutputStream entries = new ByteArrayOutputStream();

    public ObjectId add(int type, byte[] content) throws IOException {
        ObjectId id = ids.idFor(type, content);
        if (!added.add(id)) return id;
        // An entry starts with the type and the low four bits of the length. Each further byte has seven more bits.
        int next = (type << 4) | (content.length & 0x0f);
        for (int rest = content.length >>> 4; rest != 0; rest >>>= 7) {
            entries.write(next | 0x80);
            next = rest & 0x7f;
        }
        entries.write(next);
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (var compressed = new DeflaterOutputStream(entries, deflater)) {
            compressed.write(content);
        } finally {
            deflater.end();
        }
        return id;
    }

    public ObjectId commit(ObjectId tree, @Nullable ObjectId parent, PersonIdent author, String message)
            throws IOException {
        return commit(tree, parent, author, message, null);
    }

    public ObjectId commit(
            ObjectId tree,
            @Nullable ObjectId parent,
            PersonIdent author,
            String message,
            @Nullable DaemonSigningKey key)
            throws IOException {
        CommitBuilder commit = new CommitBuilder();
        commit.setTreeId(tree);
        if (parent != null) commit.setParentId(parent);
        commit.setAuthor(author);
        commit.setCommitter(author);
        commit.setMessage(message.replace("\0", "").strip() + "\n");
        if (key != null)
            commit.setGpgSignature(new GpgSignature(key.sign(commit.build()).getBytes(US_ASCII)));
        return add(Constants.OBJ_COMMIT, commit.build());
    }

    public void storeIn(Repository repository) throws IOException {
        var pack = new ByteArrayOutputStream(entries.size() + 32);
        MessageDigest checksum = Constants.newMessageDigest();
        try (var out = new DataOutputStream(new DigestOutputStream(pack, checksum))) {
            out.write(Constants.PACK_SIGNATURE);
            out.writeInt(PACK_VERSION);
            out.writeInt(added.size());
            entries.writeTo(out);
        }
        pack.write(checksum.digest());
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            inserter.newPackParser(new ByteArrayInputStream(pack.toByteArray())).parse(NullProgressMonitor.INSTANCE);
        }
    }
}
