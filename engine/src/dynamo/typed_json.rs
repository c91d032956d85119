//! DynamoDB's typed JSON, as in `{"N": "1.5"}`.

use std::{fmt, sync::Arc};

use base64::{Engine, display::Base64Display, prelude::BASE64_STANDARD};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, IgnoredAny, MapAccess, Visitor},
    ser::SerializeMap,
};

use super::{Error, Item, Set, Value};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_key(self.type_name())?;
        match self {
            Self::S(text) => map.serialize_value(text),
            Self::N(number) => map.serialize_value(number),
            Self::B(bytes) => map.serialize_value(&Base64(bytes.clone())),
            Self::Bool(flag) => map.serialize_value(flag),
            Self::Null => map.serialize_value(&true),
            Self::L(list) => map.serialize_value(list),
            Self::M(item) => map.serialize_value(item),
            Self::Ss(set) => map.serialize_value(&**set),
            Self::Ns(set) => map.serialize_value(&**set),
            Self::Bs(set) => map.serialize_value(&Vec::from_iter(set.iter().cloned().map(Base64))),
        }?;
        map.end()
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ValueVisitor)
    }
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ItemVisitor)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Tag {
    S,
    N,
    B,
    Bool,
    Null,
    L,
    M,
    Ss,
    Ns,
    Bs,
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a typed value such as {"S": "text"}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let not_one_type = |problem| {
            de::Error::custom(format_args!(
                "Supplied AttributeValue {problem}, must contain exactly one of the supported datatypes"
            ))
        };
        let value = match map.next_key()?.ok_or_else(|| not_one_type("is empty"))? {
            Tag::S => Ok(Value::S(map.next_value()?)),
            Tag::N => Ok(Value::N(map.next_value()?)),
            Tag::B => Ok(Value::B(map.next_value::<Base64>()?.0)),
            Tag::Bool => Ok(Value::Bool(map.next_value()?)),
            Tag::Null => map.next_value::<bool>()?.then_some(Value::Null).ok_or_else(|| {
                Error::invalid_parameter("Null attribute value types must have the value of true")
            }),
            Tag::L => Ok(Value::L(map.next_value()?)),
            Tag::M => Ok(Value::M(map.next_value()?)),
            Tag::Ss => Set::distinct(map.next_value()?).map(Value::Ss),
            Tag::Ns => Set::distinct(map.next_value()?).map(Value::Ns),
            Tag::Bs => {
                let members: Vec<Base64> = map.next_value()?;
                Set::distinct(members.into_iter().map(|member| member.0).collect()).map(Value::Bs)
            }
        };
        if map.next_key::<IgnoredAny>()?.is_some() {
            return Err(not_one_type("has more than one datatypes set"));
        }
        value.map_err(de::Error::custom)
    }
}

struct ItemVisitor;

impl<'de> Visitor<'de> for ItemVisitor {
    type Value = Item;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of typed values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Item, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

struct Base64(Arc<[u8]>);

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Base64Display::new(&self.0, &BASE64_STANDARD))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match BASE64_STANDARD.decode(String::deserialize(deserializer)?) {
            Ok(bytes) => Ok(Self(bytes.into())),
            Err(error) => Err(de::Error::custom(format_args!("invalid base64: {error}"))),
        }
    }
}
