//! Reading NoSQL Workbench models.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::import::{ImportError, error_at};
use super::json;
use super::lenient::LenientItems;
use super::note::{NoteKind, Notes, listed, reason};
use super::source::{EntityHint, Source, SourceTable};
use crate::design::{Data, Hole, Template};
use crate::dynamo::{
    IndexDefinition, KeyAttribute, KeySchema, KeyType, Name, Number, Projection, TableDefinition,
    limits,
};

const VERSIONS: [&str; 3] = ["1.0", "2.0", "3.0"];
/// Fields that say nothing about the design.
const IGNORED: [&str; 2] = ["DataAccess", "SampleDataFormats"];
/// DynamoDB's default quota for a region.
const MAX_TABLES: usize = 2_500;

type Unknown = BTreeMap<String, IgnoredAny>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Model {
    model_name: Option<String>,
    #[serde(default)]
    model_metadata: Json,
    data_model: Option<Vec<Table>>,
    #[serde(default)]
    model_schema: Json,
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a table")]
struct Table {
    table_name: String,
    key_attributes: Keys,
    non_key_attributes: Option<Vec<Attribute>>,
    global_secondary_indexes: Option<Vec<Index>>,
    local_secondary_indexes: Option<Vec<Index>>,
    table_data: Option<LenientItems>,
    table_facets: Option<Vec<Facet>>,
    billing_mode: Option<String>,
    #[serde(default)]
    provisioned_capacity_settings: Json,
    #[serde(default)]
    model_schema: Json,
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a `PartitionKey` and perhaps a `SortKey`")]
struct Keys {
    partition_key: Key,
    sort_key: Option<Key>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a key attribute")]
struct Key {
    attribute_name: Name,
    attribute_type: KeyTag,
    #[serde(default)]
    map_function: BTreeMap<Name, String>,
}

#[derive(Deserialize)]
enum KeyTag {
    S,
    N,
    B,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "an attribute")]
struct Attribute {
    attribute_name: Name,
    #[serde(default)]
    attribute_type: Name,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "an index")]
struct Index {
    index_name: String,
    key_attributes: Keys,
    projection: Option<Projected>,
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a projection")]
struct Projected {
    projection_type: ProjectionType,
    non_key_attributes: Option<Vec<Name>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum ProjectionType {
    All,
    KeysOnly,
    Include,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a facet")]
struct Facet {
    facet_name: Name,
    #[serde(default)]
    key_attribute_alias: Json,
    non_key_attributes: Option<Vec<Name>>,
    table_data: Option<LenientItems>,
    #[serde(flatten)]
    unknown: Unknown,
}

/// `None` for JSON that is not a Workbench model.
pub(super) fn read(text: &str, notes: &mut Notes) -> Result<Option<Source>, ImportError> {
    let Some(model) = json::parse_object::<Model>(text)? else { return Ok(None) };
    let Some(listed_tables) = model.data_model else { return Ok(None) };
    if listed_tables.len() > MAX_TABLES {
        return Err(error_at(text, 0..0, format!("this model has more than {MAX_TABLES} tables")));
    }
    note_unknown("the model", &model.unknown, notes);
    let version = &model.model_metadata["Version"];
    if !version.is_null() && !version.as_str().is_some_and(|version| VERSIONS.contains(&version)) {
        let message =
            format!("The model has the unknown version {version}, and was read as version 3.0.");
        notes.push(NoteKind::Guessed, message);
    }

    let mut tables: Vec<SourceTable> = Vec::new();
    for table in listed_tables {
        let name = table.table_name.clone();
        let taken: Vec<_> = tables.iter().map(|table| &table.definition.name).collect();
        tables.push(table.read(&taken, &model.model_schema, notes).map_err(|cause| {
            let start = text.find("\"TableName\"").and_then(|first| {
                text[first..].find(&Json::from(&*name).to_string()).map(|offset| first + offset)
            });
            let span = start.map_or(0..0, |start| start..start + name.len() + 2);
            error_at(text, span, format!("DynamoDB would refuse table `{name}`: {cause}"))
        })?);
    }
    let description = model.model_metadata["Description"].as_str().map(str::to_owned);
    Ok(Some(Source { name: model.model_name, description, tables }))
}

impl Table {
    fn read(
        self,
        taken: &[&Name],
        shared_schema: &Json,
        notes: &mut Notes,
    ) -> Result<SourceTable, String> {
        let name = usable_name("table", &self.table_name, taken, notes);
        note_unknown(&format!("table `{name}`"), &self.unknown, notes);
        let mut definition =
            TableDefinition { name, key: self.key_attributes.schema(), indexes: Vec::new() };
        definition.validate().map_err(|error| reason(&error).to_owned())?;
        for (indexes, local) in
            [(&self.global_secondary_indexes, false), (&self.local_secondary_indexes, true)]
        {
            for index in indexes.iter().flatten() {
                index.add_to(&mut definition, local, notes);
            }
        }
        let schema = if self.model_schema.is_null() { shared_schema } else { &self.model_schema };
        let attributes = self.non_key_attributes.iter().flatten();
        let mut table = SourceTable {
            definition,
            settings: self.capacity(notes),
            attributes: attributes
                .map(|it| (it.attribute_name.clone(), it.attribute_type.clone()))
                .collect(),
            type_attribute: schema["models"].is_object().then(|| "type".into()),
            hints: schema_hints(schema).chain(self.key_attributes.hints()).collect(),
            rows: Vec::new(),
            stored: BTreeSet::new(),
        };
        for facet in self.table_facets.into_iter().flatten() {
            note_unknown(&format!("facet `{}`", facet.facet_name), &facet.unknown, notes);
            table.hints.push(facet.hint(&table.definition.key));
            table.add_rows(
                facet.table_data.unwrap_or_default(),
                Some(table.hints.len() - 1),
                notes,
            );
        }
        table.add_rows(self.table_data.unwrap_or_default(), None, notes);
        Ok(table)
    }

    fn capacity(&self, notes: &mut Notes) -> Vec<(&'static str, Data)> {
        if self.billing_mode.as_deref() != Some("PROVISIONED") {
            return Vec::new();
        }
        let settings = &self.provisioned_capacity_settings;
        let mut left_out = |what: &str| {
            let message =
                format!("The {what} of table `{}` is missing or unusable.", self.table_name);
            notes.push(NoteKind::LeftOut, message);
        };
        let throughput = &settings["ProvisionedThroughput"];
        let (Some(read), Some(write)) =
            (units(&throughput["ReadCapacityUnits"]), units(&throughput["WriteCapacityUnits"]))
        else {
            left_out("provisioned capacity");
            return Vec::new();
        };
        let scaling = |json: &Json| {
            let range = &json["ScalableTargetRequest"];
            let (min, max) = (units(&range["MinCapacity"])?, units(&range["MaxCapacity"])?);
            let target = units(&json["ScalingPolicyConfiguration"]["TargetValue"])?;
            let usable = min <= max && (20..=90).contains(&target);
            usable.then(|| Data::table([("min", min), ("max", max), ("target", target)]))
        };
        let mut policies = Vec::new();
        for (key, field) in [("read", "AutoScalingRead"), ("write", "AutoScalingWrite")] {
            match scaling(&settings[field]) {
                Some(policy) => policies.push((key, policy)),
                None if settings[field].is_null() => {}
                None => left_out(&format!("{key} auto scaling")),
            }
        }
        let scaled = (!policies.is_empty()).then(|| ("auto_scaling", Data::table(policies)));
        [("capacity", Data::table([("read", read), ("write", write)]))]
            .into_iter()
            .chain(scaled)
            .collect()
    }
}

impl Keys {
    fn schema(&self) -> KeySchema {
        let attribute = |key: &Key| KeyAttribute {
            name: key.attribute_name.clone(),
            key_type: match key.attribute_type {
                KeyTag::S => KeyType::S,
                KeyTag::N => KeyType::N,
                KeyTag::B => KeyType::B,
            },
        };
        KeySchema {
            partition: vec![attribute(&self.partition_key)],
            sort: self.sort_key.iter().map(attribute).collect(),
        }
    }

    fn hints(&self) -> impl Iterator<Item = EntityHint> {
        let functions = [&self.partition_key].into_iter().chain(&self.sort_key).flat_map(|key| {
            key.map_function
                .iter()
                .map(|(entity, text)| (entity, (key.attribute_name.clone(), dollar_template(text))))
        });
        let by_entity = functions.into_group_map().into_iter().sorted_by_key(|(entity, _)| *entity);
        by_entity.map(|(entity, keys)| EntityHint {
            name: entity.clone(),
            attributes: Vec::new(),
            keys,
        })
    }
}

impl Index {
    fn add_to(&self, table: &mut TableDefinition, local: bool, notes: &mut Notes) {
        let taken: Vec<_> = table.indexes.iter().map(|index| &index.name).collect();
        let name = usable_name("index", &self.index_name, &taken, notes);
        let owner = format!("index `{name}` of table `{}`", table.name);
        note_unknown(&owner, &self.unknown, notes);
        let projection = self.projection.as_ref().map_or(Projection::All, |projected| {
            match (&projected.projection_type, projected.non_key_attributes.as_deref()) {
                (ProjectionType::All, _) => Projection::All,
                (ProjectionType::Include, Some(names @ [_, ..])) => {
                    Projection::Include(names.to_vec())
                }
                _ => Projection::Keys,
            }
        });
        table.indexes.push(IndexDefinition {
            name,
            key: self.key_attributes.schema(),
            projection,
            local,
        });
        if let Err(error) = table.validate() {
            table.indexes.pop();
            notes.push(
                NoteKind::LeftOut,
                format!("DynamoDB would refuse {owner}. {}.", reason(&error)),
            );
        }
    }
}

impl Facet {
    fn hint(&self, key: &KeySchema) -> EntityHint {
        let attributes = self.non_key_attributes.clone().unwrap_or_default();
        let keys = key.attributes().zip(["PartitionKeyAlias", "SortKeyAlias"]).filter_map(
            |(key, field)| {
                let alias = self.key_attribute_alias[field]
                    .as_str()
                    .filter(|alias| **alias != *key.name)?;
                Some((key.name.clone(), alias_template(alias, &attributes)))
            },
        );
        EntityHint { name: self.facet_name.clone(), keys: keys.collect(), attributes }
    }
}

/// A whole number above zero, however it is spelt: `5`, `5.0` or `"5"`.
fn units(json: &Json) -> Option<i64> {
    let text = json.as_str().or_else(|| json.as_number().map(serde_json::Number::as_str))?;
    let whole = text.parse::<Number>().ok()?.to_i128()?;
    i64::try_from(whole).ok().filter(|units| *units > 0)
}

/// The entities of the browser modeller's `ModelSchema`, without its placeholder.
fn schema_hints(schema: &Json) -> impl Iterator<Item = EntityHint> {
    let models = schema["models"].as_object().into_iter().flatten();
    models.filter(|(name, _)| *name != "~new~").map(|(name, model)| {
        let fields = model
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, field)| (Name::from(name.as_str()), field));
        let keys = fields
            .clone()
            .filter_map(|(name, field)| Some((name, dollar_template(field["value"].as_str()?))));
        EntityHint {
            name: name.as_str().into(),
            keys: keys.collect(),
            attributes: fields.map(|(name, _)| name).collect(),
        }
    })
}

/// Reads `ORDER#${orderId}`.
fn dollar_template(mut text: &str) -> Template {
    let mut template = Template::default();
    while let Some((literal, (name, rest))) =
        text.split_once("${").and_then(|(before, after)| Some((before, after.split_once('}')?)))
    {
        template.push_literal(literal);
        template.push_hole(Hole::plain(name.into()));
        text = rest;
    }
    template.push_literal(text);
    template
}

/// Reads an alias such as `ORDER#orderId`, where a word in capitals stands for itself.
fn alias_template(alias: &str, attributes: &[Name]) -> Template {
    let mut template = Template::default();
    for (position, part) in alias.split('#').enumerate() {
        template.push_literal(if position == 0 { "" } else { "#" });
        if part.contains(char::is_lowercase) || attributes.iter().any(|name| **name == *part) {
            template.push_hole(Hole::plain(
                part.trim_matches(['<', '>', '{', '}', '[', ']', '$']).into(),
            ));
        } else {
            template.push_literal(part);
        }
    }
    template
}

/// The nearest name that DynamoDB accepts and that no sibling has.
fn usable_name(what: &str, name: &str, taken: &[&Name], notes: &mut Notes) -> Name {
    let allowed = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    let cleaned: String = name
        .chars()
        .map(|it| if allowed(it) { it } else { '_' })
        .take(limits::NAME_BYTES)
        .collect();
    let stem = &cleaned[..cleaned.len().min(limits::NAME_BYTES - 8)];
    let usable = Some(format!("{cleaned:_<3}"))
        .filter(|cleaned| !taken.iter().any(|name| ***name == **cleaned))
        .unwrap_or_else(|| format!("{stem}_{:02}", taken.len() + 1));
    if usable != name {
        let message =
            format!("DynamoDB would refuse the {what} name `{name}`, so it is now `{usable}`.");
        notes.push(NoteKind::Repaired, message);
    }
    usable.into()
}

fn note_unknown(owner: &str, fields: &Unknown, notes: &mut Notes) {
    let unknown: Vec<_> =
        fields.keys().filter(|field| !IGNORED.contains(&field.as_str())).collect();
    if !unknown.is_empty() {
        notes.push(
            NoteKind::LeftOut,
            format!("Keywright does not read {} of {owner}.", listed(unknown)),
        );
    }
}
