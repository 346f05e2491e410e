CREATE SCHEMA IF NOT EXISTS graphit;
CREATE TABLE graphit.version (version integer NOT NULL);
INSERT INTO graphit.version VALUES (0);

CREATE TABLE graphit.grants (
    org text COLLATE "C", role regrole, publishes boolean NOT NULL,
    PRIMARY KEY (org, role)
);
CREATE TABLE graphit.projects (
    org text COLLATE "C", project text COLLATE "C",
    digest text, title text, dialect text, errors integer, entries integer,
    repository text, folder text, git_commit text, published_at timestamptz,
    model text, model_digest text,
    PRIMARY KEY (org, project)
);

-- The "C" collation sorts as SQLite does. JSON is kept as text, since jsonb reorders keys.
CREATE TABLE graphit.nodes (
    org text COLLATE "C" NOT NULL, project text COLLATE "C" NOT NULL, rowid integer,
    id text COLLATE "C", kind text COLLATE "C", name text, file text COLLATE "C", line integer,
    primary_table text COLLATE "C", home_domain text, declared integer, broken integer,
    fields text, derived text, key text COLLATE "C", words tsvector
);
CREATE INDEX ON graphit.nodes (org, project, id);
CREATE INDEX ON graphit.nodes (org, project, key);
CREATE INDEX ON graphit.nodes (org, project, kind);
CREATE INDEX ON graphit.nodes (org, project, primary_table);

CREATE TABLE graphit.edges (
    org text COLLATE "C" NOT NULL, project text COLLATE "C" NOT NULL, rowid integer,
    source text COLLATE "C", kind text, target text COLLATE "C", provenance text,
    confidence double precision, file text COLLATE "C", line integer, role text
);
CREATE INDEX ON graphit.edges (org, project, source);
CREATE INDEX ON graphit.edges (org, project, target);

CREATE TABLE graphit.placements (
    org text COLLATE "C" NOT NULL, project text COLLATE "C" NOT NULL, rowid integer,
    id text COLLATE "C", role text, domain text, "table" text, topic text, file text
);
CREATE INDEX ON graphit.placements (org, project, id);

CREATE TABLE graphit.diagnostics (
    org text COLLATE "C" NOT NULL, project text COLLATE "C" NOT NULL, rowid integer,
    code text COLLATE "C", severity text, message text COLLATE "C", file text COLLATE "C",
    line integer, "column" integer, id text COLLATE "C", excerpt text, fix text
);
CREATE INDEX ON graphit.diagnostics (org, project, id);

-- English stems with no stop words: those are left out of questions, not of names.
-- `words` has no GIN index, since row-level security keeps the planner from using one.
CREATE TEXT SEARCH DICTIONARY graphit.stems (TEMPLATE = pg_catalog.snowball, LANGUAGE = english);
CREATE TEXT SEARCH CONFIGURATION graphit.words (COPY = pg_catalog.simple);
ALTER TEXT SEARCH CONFIGURATION graphit.words ALTER MAPPING FOR asciiword, word WITH graphit.stems;

-- A role sees its own grants only, so the policies of the other tables can read them as they are.
ALTER TABLE graphit.grants ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON graphit.grants FOR SELECT USING (pg_catalog.pg_has_role(role, 'USAGE'));

CREATE PROCEDURE graphit.keep_apart(tenants regclass) LANGUAGE plpgsql AS $$
DECLARE
    reads text := 'org = ANY (ARRAY(SELECT g.org FROM graphit.grants g))';
    writes text := 'org = ANY (ARRAY(SELECT g.org FROM graphit.grants g WHERE g.publishes))';
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', tenants);
    EXECUTE format('CREATE POLICY reads ON %s FOR SELECT USING (%s)', tenants, reads);
    EXECUTE format('CREATE POLICY adds ON %s FOR INSERT WITH CHECK (%s)', tenants, writes);
    EXECUTE format('CREATE POLICY alters ON %s FOR UPDATE USING (%s)', tenants, writes);
    EXECUTE format('CREATE POLICY removes ON %s FOR DELETE USING (%s)', tenants, writes);
END $$;
CALL graphit.keep_apart('graphit.projects');
CALL graphit.keep_apart('graphit.nodes');
CALL graphit.keep_apart('graphit.edges');
CALL graphit.keep_apart('graphit.placements');
CALL graphit.keep_apart('graphit.diagnostics');
