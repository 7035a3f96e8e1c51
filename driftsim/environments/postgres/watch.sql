-- Run once in the template, by its owner. Every change to a row is noted where the agent cannot read or alter it.
CREATE SCHEMA driftsim;
CREATE UNLOGGED TABLE driftsim.changes (relation regclass, sign integer, cells text);

CREATE FUNCTION driftsim.note() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
DECLARE
  whole regclass := coalesce(pg_partition_root(TG_RELID), TG_RELID);
BEGIN
  IF TG_OP = 'TRUNCATE' THEN
    EXECUTE format('INSERT INTO driftsim.changes SELECT $1, -1, to_json(t.*) FROM ONLY %s t', TG_RELID::regclass)
    USING whole;
  END IF;
  IF TG_OP IN ('UPDATE', 'DELETE') THEN
    INSERT INTO driftsim.changes SELECT whole, -1, to_json(old_rows.*) FROM old_rows;
  END IF;
  IF TG_OP IN ('UPDATE', 'INSERT') THEN
    INSERT INTO driftsim.changes SELECT whole, 1, to_json(new_rows.*) FROM new_rows;
  END IF;
  RETURN NULL;
END $$;

-- Only the role of a copy can connect to it, so what is granted to everyone is granted to that role alone.
DO $$
DECLARE
  name text;
  event text;
BEGIN
  FOR name IN SELECT oid::regnamespace FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$|driftsim$)' LOOP
    EXECUTE format('GRANT ALL ON SCHEMA %1$s TO PUBLIC; GRANT ALL ON ALL SEQUENCES IN SCHEMA %1$s TO PUBLIC;
      GRANT SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES ON ALL TABLES IN SCHEMA %1$s TO PUBLIC', name);
  END LOOP;
  FOR name IN SELECT oid::regclass FROM pg_class
    WHERE relkind IN ('r', 'p') AND relowner = to_regrole(current_user) AND oid <> 'driftsim.changes'::regclass
  LOOP
    EXECUTE format('ANALYZE %s', name);
    FOREACH event IN ARRAY ARRAY[
      'driftsim_1 AFTER INSERT ON %s REFERENCING NEW TABLE new_rows',
      'driftsim_2 AFTER UPDATE ON %s REFERENCING OLD TABLE old_rows NEW TABLE new_rows',
      'driftsim_3 AFTER DELETE ON %s REFERENCING OLD TABLE old_rows',
      'driftsim_4 BEFORE TRUNCATE ON %s'
    ] LOOP
      EXECUTE format('CREATE TRIGGER ' || event || ' EXECUTE FUNCTION driftsim.note()', name);
    END LOOP;
  END LOOP;
END $$;

-- The rows that differ from the template's, and any table or view that the agent made.
CREATE FUNCTION driftsim.difference(most bigint) RETURNS TABLE (relation oid, cells text, count bigint)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
  SELECT relation::oid, cells, sum(sign)
  FROM driftsim.changes GROUP BY relation, cells HAVING sum(sign) <> 0
  UNION ALL
  SELECT 'pg_class'::regclass::oid, json_build_object('name', relname)::text, 1 FROM pg_class
  WHERE relowner = to_regrole(session_user) AND relpersistence <> 't' AND relkind IN ('r', 'p', 'v', 'm')
  LIMIT most
$$;

-- What the agent has stored, and what a change to an existing row leaves behind.
CREATE FUNCTION driftsim.size() RETURNS bigint LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
  SELECT coalesce(sum(pg_total_relation_size(oid)), 0) FROM pg_class
  WHERE oid >= 16384 AND relkind IN ('r', 'm') AND oid <> 'driftsim.changes'::regclass
$$;

GRANT USAGE ON SCHEMA driftsim TO PUBLIC;
