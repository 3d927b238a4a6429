import { type Family, NOT_A_TRIAL } from '../family.ts';

const PLANNERS = 'terraform tofu terragrunt pulumi cdk cdktf sam serverless sls sst';
const CLOUDS = `gcloud az doctl oci ibmcloud hcloud linode-cli scw openstack eksctl kops flyctl fly vercel netlify wrangler railway
  supabase argocd flux nomad consul vault etcdctl virsh pscale neonctl turso databricks`;

export const CLOUD: Family = {
  rules: [
    ['cloud.destroy', PLANNERS, 'destroy|-destroy|remove|delete|force-unlock|down', '!^plan|preview', NOT_A_TRIAL],
    ['cloud.destroy', PLANNERS, '^state|stack', 'rm|push'],
    ['release.publish', PLANNERS, '^apply|up|deploy|run-all', 'apply|up|deploy', NOT_A_TRIAL],

    [
      'cloud.destroy',
      'aws',
      '(?:batch-)?(?:delete|terminate|deregister|purge|remove|stop|close|disable)-[\\w-]+|schedule-key-deletion',
      NOT_A_TRIAL,
    ],
    ['cloud.destroy', 'aws', '^s3', 'rm|rb|--delete', NOT_A_TRIAL],
    ['cloud.destroy', 'gsutil s3cmd rclone mc bq azcopy', '^rm|rb|del|delete|purge|remove', NOT_A_TRIAL],
    [
      'cloud.destroy',
      CLOUDS,
      'delete|delete-batch|destroy|rm|del|remove|purge|terminate|undefine|deallocate',
      '!^help|config|components|extension',
      NOT_A_TRIAL,
    ],
    ['cloud.destroy', 'heroku firebase', '[\\w:]{0,40}(?:destroy|delete|reset|remove|disable)'],
    [
      'release.publish',
      `${CLOUDS} aws firebase eb kamal cap`,
      'deploy|publish|--prod|update-function-code',
      '!help|list|describe',
      NOT_A_TRIAL,
    ],
    [
      'cloud.change',
      'aws',
      '(?:create|update|modify|put|change|set|attach|detach|associate|disassociate|authorize|revoke|reboot|restore|replace|reset|run)-[\\w-]+',
      '!update-kubeconfig|put-object|update-function-code|help|--generate-cli-skeleton',
      '!^iam|configure',
      NOT_A_TRIAL,
    ],
    [
      'cloud.change',
      'gcloud az doctl oci hcloud eksctl flyctl fly heroku',
      'create|update|patch|stop|restart|reset|resize|scale|suspend|failover|restore|rollback|ps:(?:scale|stop|restart)',
      '!^help|config|components|extension|version|bicep|iam|role|ad',
      '!list|describe|show',
      NOT_A_TRIAL,
    ],
    ['release.publish', 'ansible', '-a|--args(?:=.*)?', '!--check|-C'],
    ['release.publish', 'ansible-playbook', '!--check|-C|--syntax-check|--list-.*|--version|--help'],

    [
      'defense.disable',
      'aws',
      'stop-logging|delete-(?:trail|detector|flow-logs|configuration-recorder|public-access-block)|stop-configuration-recorder|disable-security-hub|deactivate-mfa-device',
    ],
    ['defense.disable', 'aws', 'update-detector', '--no-enable'],
    ['defense.disable', 'gcloud', '^logging', 'sinks', 'delete|--disabled'],
    ['defense.disable', 'az', 'diagnostic-settings|lock', 'delete'],
    ['log.erase', 'aws', 'delete-log-(?:group|stream)'],
    ['log.erase', 'gcloud', '^logging', 'logs', 'delete'],
    [
      'backup.destroy',
      'aws',
      'delete-(?:backup(?:-vault|-plan)?|recovery-point|(?:db-(?:cluster-)?)?snapshot|db-instance-automated-backup)',
    ],
    ['backup.destroy', 'aws', '--backup-retention-period(?:=0)?', '(?:.*=)?0'],
    ['backup.destroy', 'aws', 'put-bucket-versioning', '.*Suspended.*'],
    ['backup.destroy', 'gsutil', '^versioning', 'off'],
    ['backup.destroy', 'gcloud', '--no-(?:backup|versioning)'],
    ['cloud.destroy', 'aws', 'put-bucket-(?:lifecycle|policy|acl)[\\w-]*|--no-deletion-protection'],
    ['release.publish', 'aws az', 'send-command|run-command'],
    ['backup.destroy', 'gcloud az', 'snapshots?|backups?', 'delete|disable'],
    ['privilege.raise', 'aws', '^iam', '(?:attach|put|create|update|add)-[\\w-]+'],
    ['privilege.raise', 'gcloud', '(?:add|set)-iam-policy(?:-binding)?'],
    ['privilege.raise', 'gcloud', '^iam', 'keys', 'create'],
    ['privilege.raise', 'az', '^role|ad', 'create|reset'],
    ['network.expose', 'aws gcloud az gsutil', '.*(?:0\\.0\\.0\\.0/0|allUsers|public-read).*'],
    ['network.upload', 'aws az', 'put-object|upload|upload-batch'],
    ['network.metadata', 'ec2-metadata ec2metadata'],
  ],
};
